"""Write the fixtures of a new format version: ``python -m tests.persistence.make_fixtures``.

Those of a released version stand for users' files, so they are never written again.
"""

import json
from pathlib import Path

import numpy as np

from skdeepmap import save
from skdeepmap.datasets import save_tu
from skdeepmap.persistence import FORMAT_VERSION
from tests.persistence import zoo


def main():
    folder = Path(__file__).parent / f"format_{FORMAT_VERSION}"
    folder.mkdir()
    graphs = zoo.new_graphs()
    save_tu(folder / "graphs.zip", graphs)
    (folder / "molecules.smi").write_text("\n".join(zoo.NEW_SMILES) + "\n")
    for name, model in (zoo.fit_all() | {"molecules": zoo.fit_molecules()}).items():
        save(model, folder / f"{name}.skdm")
        expected = zoo.outputs(model, zoo.NEW_SMILES if name == "molecules" else graphs)
        if np.shape(expected["transform"])[1] > 20:
            del expected["transform"]
        rounded = json.loads(json.dumps(expected), parse_float=lambda x: float(f"{float(x):.7g}"))
        (folder / f"{name}.json").write_text(json.dumps(rounded) + "\n")


if __name__ == "__main__":
    main()
