"""Read, write, download and generate data sets."""

from skdeepmap.datasets.bunch import Skipped
from skdeepmap.datasets.dispatch import load_dataset, read_chunks
from skdeepmap.datasets.fetch import fetch_tu, load_mutag
from skdeepmap.datasets.formats.edge_table import load_edge_table
from skdeepmap.datasets.formats.graphml import load_graphml
from skdeepmap.datasets.formats.mat import load_mat
from skdeepmap.datasets.formats.sdf import load_sdf
from skdeepmap.datasets.formats.smi import load_smi
from skdeepmap.datasets.formats.smiles import load_smiles
from skdeepmap.datasets.formats.tu import load_tu
from skdeepmap.datasets.formats.tu_writer import save_tu
from skdeepmap.datasets.motifs import make_motif_graphs
from skdeepmap.datasets.records import Chunk
from skdeepmap.datasets.scaffolds import scaffold_groups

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
