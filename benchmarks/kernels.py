"""Time Gram matrices against GraKeL and plain NumPy, and measure SP's memory on large graphs."""

import contextlib
import resource
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import harness
import numpy as np

from skdeepmap import Graphs, kernels

# GraKeL would take from minutes to hours on a whole set for these, so both libraries get the
# same evenly spaced graphs.
SUBSETS = {"WL-OA": 300, "GK": 60}
GNTK_GRAPHS = 100


def grakel_lists(data: Path, name: str, unlabelled: bool) -> list[Any]:
    """Return what GraKeL's own loader gives."""
    from grakel.datasets.base import read_data

    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(data / "tu" / f"{name}.zip") as archive:
            archive.extractall(folder)
        with contextlib.chdir(folder):
            return read_data(name, produce_labels_nodes=unlabelled).data


def kernel_pair(name: str, graphs: Graphs) -> tuple[Any, Any]:
    """Return our kernel and GraKeL's, with the same settings."""
    import grakel

    if name == "WL":
        return kernels.WeisfeilerLehmanKernel(5), grakel.WeisfeilerLehman(n_iter=5, normalize=True)
    if name == "SP":
        return kernels.ShortestPathKernel(), grakel.ShortestPath(normalize=True)
    if name == "WL-OA":
        theirs = grakel.WeisfeilerLehmanOptimalAssignment(n_iter=5, normalize=True)
        return kernels.OptimalAssignmentKernel(5), theirs
    sampling = {"n_samples": round(20 * graphs.sizes.mean())}
    theirs = grakel.GraphletSampling(k=5, sampling=sampling, normalize=True, random_state=0)
    return kernels.GraphletKernel(5, n_samples=20, random_state=0), theirs


def against_grakel(data: Path, name: str, chosen: list[str], whole: bool) -> list[dict[str, Any]]:
    everything, _ = harness.load(data, name)
    all_lists = grakel_lists(data, name, unlabelled=everything.labels is None)
    rows = []
    for kernel in chosen:
        size = len(everything) if whole else SUBSETS.get(kernel, len(everything))
        picked = np.linspace(0, len(everything) - 1, size).round().astype(int)
        graphs, lists = everything[picked], [all_lists[at] for at in picked]
        ours, theirs = kernel_pair(kernel, graphs)
        from_graphs = harness.seconds(partial(ours.fit_transform, graphs))
        from_lists = harness.seconds(partial(ours.fit_transform, lists), repeats=2)
        reference = harness.seconds(partial(theirs.fit_transform, lists), repeats=1)
        rows.append(
            {
                "set": name,
                "kernel": kernel,
                "graphs": size,
                "GraKeL": reference,
                "ours": from_graphs,
                "times": reference / from_graphs,
                "ours from lists": from_lists,
                "times from lists": reference / from_lists,
            }
        )
    return rows


def plain_gntk(graphs: Graphs, n_blocks: int, n_layers: int) -> np.ndarray:
    """GNTK pair by pair, with each graph's matrices and variances prepared once."""

    def pair(first: Any, second: Any, deviations: list[np.ndarray] | None = None) -> float:
        sigma = theta = total = np.equal.outer(first["labels"], second["labels"]) * 1.0
        for block in range(n_blocks):
            sigma = first["mean"] @ sigma @ second["mean"].T
            theta = first["mean"] @ theta @ second["mean"].T
            if deviations is not None:
                deviations.append(np.sqrt(sigma.diagonal()))
            s = np.outer(first["deviations"][block], second["deviations"][block])
            for _ in range(n_layers):
                rho = np.clip(sigma / s, -1, 1)
                kappa = 1 - np.arccos(rho) / np.pi
                sigma = s * (rho * kappa + np.sqrt(1 - rho**2) / np.pi)
                theta = theta * kappa + sigma
            total = total + theta
        return 2 * total.sum()

    prepared = []
    for graph in graphs:
        lazy = graph.adjacency().toarray() + np.eye(graph.n_vertices)
        item = {"labels": graph.labels_or_degrees.keys, "mean": lazy / lazy.sum(axis=1)[:, None]}
        pair(item, item, item.setdefault("deviations", []))
        prepared.append(item)
    gram = np.empty((len(graphs), len(graphs)))
    for row, column in zip(*np.triu_indices(len(graphs)), strict=True):
        gram[row, column] = gram[column, row] = pair(prepared[row], prepared[column])
    return gram


def against_numpy(data: Path, name: str) -> dict[str, Any]:
    graphs, _ = harness.load(data, name)
    graphs = graphs[np.linspace(0, len(graphs) - 1, GNTK_GRAPHS).round().astype(int)]
    kernel = kernels.NeuralTangentKernel(3, 2, normalize=False)
    start = time.perf_counter()
    expected = plain_gntk(graphs, 3, 2)
    reference = time.perf_counter() - start
    np.testing.assert_allclose(kernel.fit_transform(graphs), expected, rtol=1e-7)
    row = {"set": name, "graphs": len(graphs), "NumPy": reference}
    for n_jobs in (1, 2):
        ours = harness.seconds(partial(kernel.set_params(n_jobs=n_jobs).fit_transform, graphs))
        row |= {f"ours, n_jobs={n_jobs}": ours, f"times, n_jobs={n_jobs}": reference / ours}
    return row


def shortest_path_memory(data: Path, name: str) -> dict[str, Any]:
    """Run in a process of its own, so that the peak is this job's."""
    graphs, _ = harness.load(data, name)
    kernels.ShortestPathKernel().fit_transform(graphs)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    peak = usage.ru_maxrss * 1024  # Linux counts KiB
    return {"set": name, "CPU s": usage.ru_utime + usage.ru_stime, "peak GB": peak / 1e9}


def main() -> None:
    arguments = harness.parser(__doc__, ["NCI1", "PROTEINS", "IMDB-BINARY"])
    compared = ["WL", "SP", "WL-OA", "GK"]
    parts = [*compared, "GNTK", "memory"]
    arguments.add_argument("--parts", nargs="+", choices=parts, default=parts)
    arguments.add_argument("--whole", action="store_true", help="give GraKeL no subsets")
    options = arguments.parse_args()
    if "memory" in options.parts:
        # First, since a child's peak starts from its parent's.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            job = partial(shortest_path_memory, options.data)
            harness.report(list(pool.map(job, ["DD", "REDDIT-BINARY"])))
    if chosen := [name for name in compared if name in options.parts]:
        for name in options.datasets:
            harness.report(against_grakel(options.data, name, chosen, options.whole))
    if "GNTK" in options.parts:
        harness.report([against_numpy(options.data, name) for name in options.datasets])


if __name__ == "__main__":
    main()
