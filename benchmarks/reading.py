"""Time reading and converting: against PyTorch Geometric and GraKeL, and at ten times the size."""

import contextlib
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import harness
import networkx as nx
import numpy as np
import pandas as pd

from skdeepmap import Graphs, as_graphs, datasets
from skdeepmap.utils.ragged import row_of_each_item

Work = Callable[[], object]


def against_geometric(archive: Path, scratch: Path) -> dict[str, Any]:
    """Both readers start from the same unpacked folder."""
    from torch_geometric.io import read_tu_data

    name = archive.stem
    with zipfile.ZipFile(archive) as files:
        files.extractall(scratch)
    ours = harness.seconds(partial(datasets.load_tu, scratch / name))
    theirs = harness.seconds(partial(read_tu_data, str(scratch / name), name), repeats=2)
    return {
        "set": name,
        "load_tu, zip": harness.seconds(partial(datasets.load_tu, archive)),
        "load_tu": ours,
        "PyG": theirs,
        "speed-up": theirs / ours,
    }


def against_grakel(name: str, scratch: Path) -> dict[str, Any]:
    """What converting costs, beside the GraKeL fit that the same lists would go to."""
    from grakel import WeisfeilerLehman
    from grakel.datasets.base import read_data

    with contextlib.chdir(scratch):
        lists = read_data(name).data
    networks, one = as_graphs(lists).to_networkx(), lists[:1]
    return {
        "set": name,
        "from GraKeL's lists": harness.seconds(partial(as_graphs, lists)),
        "from networkx": harness.seconds(partial(as_graphs, networks)),
        "one graph": harness.seconds(partial(as_graphs, one), repeats=100),
        "GraKeL's WL Gram": harness.seconds(
            lambda: WeisfeilerLehman(n_iter=3).fit_transform(lists), repeats=1
        ),
    }


def jobs(graphs: Graphs, smiles: pd.Series, folder: Path) -> dict[str, Work]:
    """Write the same graphs in each format, and return a call that reads each."""
    folder.mkdir()
    datasets.save_tu(folder / "tu", graphs)
    tails = row_of_each_item(graphs.indptr)
    edges = {"graph": graphs.graph_of_vertex[tails], "source": tails, "target": graphs.indices}
    pd.DataFrame(edges).to_csv(folder / "edges.csv", index=False)
    smiles.to_csv(folder / "smiles.csv", index=False)
    return {
        "load_tu": partial(datasets.load_tu, folder / "tu"),
        "load_edge_table": partial(datasets.load_edge_table, folder / "edges.csv"),
        "load_smiles": partial(datasets.load_smiles, folder / "smiles.csv"),
        "as_graphs, GraKeL": partial(as_graphs, graphs.to_grakel()),
        "as_graphs, networkx": partial(as_graphs, graphs.to_networkx()),
        "as_graphs, one star": partial(as_graphs, [nx.star_graph(graphs.n_vertices)]),
    }


def growth(data: Path, scratch: Path) -> list[dict[str, Any]]:
    """Time 400 graphs of NCI1 and molecules of Lipophilicity, then ten copies of those."""
    graphs, _ = harness.load(data, "NCI1")
    smiles = pd.read_csv(data / "csv" / "Lipophilicity.csv")["smiles"]
    times = []
    for copies in (1, 10):
        rows = np.tile(np.arange(400), copies)
        work = jobs(graphs[rows], smiles[rows], scratch / f"x{copies}")
        times.append({name: harness.seconds(job) for name, job in work.items()})
    small, large = times
    return [
        {"job": job, "1x": small[job], "10x": large[job], "ratio": large[job] / small[job]}
        for job in small
    ]


def main() -> None:
    arguments = harness.parser(__doc__, ["NCI1", "REDDIT-BINARY"]).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        archives = [arguments.data / "tu" / f"{name}.zip" for name in arguments.datasets]
        harness.report([against_geometric(archive, scratch) for archive in archives])
        harness.report([against_grakel(arguments.datasets[0], scratch)])
        harness.report(growth(arguments.data, scratch))


if __name__ == "__main__":
    main()
