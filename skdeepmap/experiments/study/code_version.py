"""A fingerprint of the code that a model's results depend on."""

import ast
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib

import skdeepmap

ROOT = Path(skdeepmap.__file__).parent
_LIBRARIES = ("igraph", "keras", "numba", "numpy", "scikit-learn", "scipy", "tensorflow")
# These run a model but hold no part of one, so what they import is not followed.
_RUNNERS = ("trial.py", "watching.py", "models/kernels.py", "study/cells.py")


def code_version(model: Any) -> str:
    """Return a hash of the model's modules, all that they import, and the libraries' versions.

    Comments and docstrings don't count, nor does the code of other models.
    """
    parts = [model, *model.get_params().values()]
    files = _with_imports({type(part).__module__ for part in parts})
    code = [
        _read(path)[0]
        for path in sorted(files | {ROOT / "experiments" / name for name in _RUNNERS})
    ]
    return joblib.hash([skdeepmap.__version__, _library_versions(), code])


@cache
def _library_versions() -> list[str]:
    return [version(name) for name in _LIBRARIES]


def _with_imports(modules: set[str]) -> set[Path]:
    found: set[Path] = set()
    while new := _files_of(modules) - found:
        found |= new
        modules = {name for path in new for name in _read(path)[1]}
    return found


def _files_of(modules: Iterable[str]) -> set[Path]:
    stems = [ROOT.joinpath(*m.split(".")[1:]) for m in modules if m.startswith("skdeepmap.")]
    paths = [path for stem in stems for path in (stem.with_suffix(".py"), stem / "__init__.py")]
    return {path for path in paths if path.is_file()}


@cache
def _read(path: Path) -> tuple[str, list[str]]:
    """Return a hash of a file's code, and each name it imports that may be a module."""
    tree, imports = ast.parse(path.read_bytes()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [f"{node.module}", *(f"{node.module}.{a.name}" for a in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    return joblib.hash(ast.unparse(tree)), imports
