"""Files of each format version must go on giving the predictions that they gave when written.

A failure here means that users' models have changed. Mend the code, never the fixture.
"""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from skdeepmap import load
from skdeepmap.datasets import load_smi, load_tu
from skdeepmap.persistence import FORMAT_VERSION
from skdeepmap.persistence.kinds import KINDS
from tests.persistence import zoo

HERE = Path(__file__).parent
MODELS = sorted(HERE.glob("format_*/*.skdm"))


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_old_file_predicts_as_it_did(path):
    if path.stem == "molecules":
        pytest.importorskip("rdkit")
        X = load_smi(path.with_suffix(".smi")).data
    else:
        X = load_tu(path.with_name("graphs.zip")).data
    results = zoo.outputs(load(path), X)
    for name, expected in json.loads(path.with_suffix(".json").read_text()).items():
        if np.asarray(expected).dtype.kind == "f":
            # Another processor adds float32 in another order.
            scale = np.abs(expected).max()
            np.testing.assert_allclose(results[name], expected, 1e-4, 2e-5 * scale, err_msg=name)
        else:
            assert repr(results[name]) == repr(expected)


def test_the_newest_fixtures_hold_every_kind():
    kinds = set()
    for path in (HERE / f"format_{FORMAT_VERSION}").glob("*.skdm"):
        with zipfile.ZipFile(path) as archive:
            json.loads(archive.read("model.json"), object_hook=lambda o: kinds.add(o.get("kind")))
    assert kinds >= KINDS.keys()
