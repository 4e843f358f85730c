import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_packages_import_only_those_above_them_in_the_manuals_table():
    page = (ROOT / "docs" / "architecture.rst").read_text(encoding="utf-8")
    order = re.findall(r"``(\w+)``", "".join(re.findall(r"\* - (``.*)", page)))
    packages = {path.parent.name for path in ROOT.glob("skdeepmap/*/__init__.py")}
    assert sorted(order) == sorted(packages)
    for place, package in enumerate(order):
        for path in (ROOT / "skdeepmap" / package).rglob("*.py"):
            code = path.read_text(encoding="utf-8")
            imported = re.findall(r"(?m)^\s*(?:from|import) skdeepmap(?:\.| import )(\w+)", code)
            assert not set(imported) & set(order[place + 1 :]), path
