"""Read, write, download and generate data sets."""

from skdeepmap.datasets.fetch import fetch_tu, load_mutag
from skdeepmap.datasets.tu import load_tu

__all__ = ["fetch_tu", "load_mutag", "load_tu"]
