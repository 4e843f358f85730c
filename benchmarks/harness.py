"""What the benchmark scripts share: finding data, timing and printing."""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

Rows = list[dict[str, Any]]


def parser(description: str | None, datasets: list[str]) -> argparse.ArgumentParser:
    """Return a parser with ``--data`` and ``--datasets``."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument(
        "--data", type=Path, required=True, help="folder with tu/NAME.zip, mat/ and csv/"
    )
    arguments.add_argument("--datasets", nargs="+", default=datasets)
    return arguments


def load(folder: Path, name: str) -> tuple[Any, Any]:
    """Return ``(X, y)`` of a named set from the data folder."""
    from skdeepmap import datasets

    if (archive := folder / "tu" / f"{name}.zip").exists():
        return datasets.load_tu(archive, return_X_y=True)
    if name == "HIV":
        table = folder / "csv" / "HIV.csv"
        return datasets.load_smiles(table, target="HIV_active", skip_invalid=True, return_X_y=True)
    return datasets.load_mat(folder / "mat" / f"{name}.mat", return_X_y=True)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """Return the least time of several calls; with more than one, that leaves out compiling."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def race(*jobs: Callable[[], object], repeats: int = 3) -> list[float]:
    """Return each job's least time. They take turns, so that a slow spell hits them alike."""
    rounds = [[seconds(job, repeats=1) for job in jobs] for _ in range(repeats)]
    return list(map(min, zip(*rounds, strict=True)))


def megabytes(work: Callable[[], object]) -> float:
    """Return the peak of what a call allocates in Python, NumPy and numba."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def report(rows: Rows) -> None:
    """Print rows as a table."""
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format), flush=True)
