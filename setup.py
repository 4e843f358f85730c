import re
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent


def read(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")


setup(
    name="skdeepmap",
    version=re.findall(r'__version__ = "(.+)"', read("skdeepmap/__init__.py"))[0],
    description="DeepMap graph classification and graph kernels for scikit-learn",
    long_description=read("README.rst"),
    long_description_content_type="text/x-rst",
    author="The skdeepmap developers",
    license="BSD-3-Clause",
    packages=find_packages(include=["skdeepmap", "skdeepmap.*"]),
    package_data={"skdeepmap": ["py.typed"]},
    python_requires=">=3.11",
    install_requires=read("requirements.txt").splitlines(),
    extras_require={
        "chem": ["rdkit>=2024.3"],
        "plot": ["matplotlib>=3.9"],
        "dask": ["dask[distributed]>=2025.1"],
        "lovasz": ["cvxopt>=1.3"],
        "test": [
            *("pytest>=8", "pytest-xdist", "hypothesis", "cvxopt>=1.3"),
            *("rdkit>=2024.3", "matplotlib>=3.9", "dask[distributed]>=2025.1"),
        ],
        "notebooks": ["nbclient", "ipykernel", "ipywidgets", "matplotlib>=3.9", "rdkit>=2024.3"],
        "lint": ["ruff>=0.17,<0.18", "mypy>=2.5,<2.6"],
        "docs": ["sphinx>=8", "numpydoc>=1.8"],
        "benchmark": ["torch", "torch_geometric", "rdkit>=2024.3"],
    },
    entry_points={"console_scripts": ["skdeepmap = skdeepmap.cli:main"]},
    classifiers=[
        "Intended Audience :: Science/Research",
        "Programming Language :: Python :: 3",
        "Topic :: Scientific/Engineering :: Artificial Intelligence",
        "Typing :: Typed",
    ],
)
