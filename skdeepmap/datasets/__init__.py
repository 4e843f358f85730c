"""Read, write, download and generate data sets."""

from skdeepmap.datasets.bunch import Skipped
from skdeepmap.datasets.dispatch import load_dataset, read_chunks
from skdeepmap.datasets.edge_table import load_edge_table
from skdeepmap.datasets.fetch import fetch_tu, load_mutag
from skdeepmap.datasets.graphml import load_graphml
from skdeepmap.datasets.mat import load_mat
from skdeepmap.datasets.motifs import make_motif_graphs
from skdeepmap.datasets.records import Chunk
from skdeepmap.datasets.scaffolds import scaffold_groups
from skdeepmap.datasets.sdf import load_sdf
from skdeepmap.datasets.smi import load_smi
from skdeepmap.datasets.smiles import load_smiles
from skdeepmap.datasets.tu import load_tu
from skdeepmap.datasets.tu_writer import save_tu

__all__ = [
    "Chunk",
    "Skipped",
    "fetch_tu",
    "load_dataset",
    "load_edge_table",
    "load_graphml",
    "load_mat",
    "load_mutag",
    "load_sdf",
    "load_smi",
    "load_smiles",
    "load_tu",
    "make_motif_graphs",
    "read_chunks",
    "save_tu",
    "scaffold_groups",
]
