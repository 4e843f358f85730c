import re
import shutil
from pathlib import Path
from textwrap import dedent

import matplotlib
import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^\.\. code-block:: python\n((?:\n|   .*\n)+)", re.MULTILINE)
# That page needs a scheduler at a fixed port; tests/experiments/test_cluster.py starts its own.
PAGES = [
    page
    for page in (ROOT / "README.rst", *sorted(ROOT.glob("docs/*.rst")))
    if page.stem != "cluster" and BLOCK.search(page.read_text(encoding="utf-8"))
]


@pytest.mark.filterwarnings("error::sklearn.exceptions.FitFailedWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_python_runs_as_it_stands(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "docs" / "molecules.csv", tmp_path)
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    exec(compile("\n".join(map(dedent, blocks)), page.name, "exec"), {})
