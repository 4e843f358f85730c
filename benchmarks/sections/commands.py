"""The import and each command, from a cold process."""

import tempfile
from pathlib import Path

import processes
from harness import Rows

IMPORT = "import sys, skdeepmap; sys.exit('tensorflow' in sys.modules)"


def timed(name: str, *command: object) -> Rows:
    """Run Python with these arguments."""
    finished = processes.run(*command)
    return [{"command": name, "seconds": finished.seconds, "peak (GB)": finished.gigabytes}]


def on_set(name: str, data: Path, evaluate: bool) -> Rows:
    """Fit the default model, predict the same graphs and, if asked, cross-validate."""
    tool, graphs = ("-m", "skdeepmap"), data / "tu" / f"{name}.zip"
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model"
        rows = timed("fit", *tool, "fit", graphs, "--out", model)
        rows += timed("predict", *tool, "predict", model, graphs)
    return rows + (timed("evaluate", *tool, "evaluate", graphs) if evaluate else [])


CASES = {
    "import": lambda data: timed("import, which fails if it loads TensorFlow", "-c", IMPORT),
    "MUTAG": lambda data: on_set("MUTAG", data, evaluate=True),
    "NCI1": lambda data: on_set("NCI1", data, evaluate=False),
}
