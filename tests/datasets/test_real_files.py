"""The public benchmark files, against their published counts."""

import numpy as np
import pandas as pd
import pytest
import scipy.io

from skdeepmap.datasets import load_dataset, load_mat, load_tu, read_chunks
from tests.graphs.compare import assert_same
from tests.helpers import benchmark_file

# graphs, classes, vertices, largest, distinct rows of A, vertex labels, edge labels, attributes
COUNTS = {
    "Synthie": (400, 4, 38_000, 100, 138_342, 0, 0, 0),  # of 161,744; the others are repeats
    "KKI": (83, 2, 2_238, 90, 8_038, 190, 0, 0),
    "BZR_MD": (306, 2, 6_519, 33, 137_734, 8, 5, 0),
    "COX2_MD": (303, 2, 7_962, 36, 203_084, 7, 5, 0),
    "DHFR": (756, 2, 32_075, 71, 67_352, 9, 0, 3),
    "NCI1": (4_110, 2, 122_747, 111, 265_506, 37, 0, 0),
    "PTC_MM": (336, 2, 4_695, 64, 9_624, 20, 4, 0),
    "PTC_MR": (344, 2, 4_915, 64, 10_108, 18, 4, 0),
    "PTC_FM": (349, 2, 4_925, 64, 10_110, 18, 4, 0),
    "PTC_FR": (351, 2, 5_110, 64, 10_532, 19, 4, 0),
    "ENZYMES": (600, 6, 19_580, 126, 74_564, 3, 0, 18),
    "PROTEINS": (1_113, 2, 43_471, 620, 162_088, 3, 0, 29),
    "IMDB-BINARY": (1_000, 2, 19_773, 136, 193_062, 0, 0, 0),
    "IMDB-MULTI": (1_500, 3, 19_502, 89, 197_806, 0, 0, 0),
    "MUTAG": (188, 2, 3_371, 28, 7_442, 7, 4, 0),
    "DD": (1_178, 2, 334_925, 5_748, 1_686_092, 82, 0, 0),
    "REDDIT-BINARY": (2_000, 2, 859_254, 3_782, 1_991_016, 0, 0, 0),
}


def counts(bunch):
    graphs = bunch.data
    labels = [
        0 if kind is None else len(kind.in_use()) for kind in (graphs.labels, graphs.edge_labels)
    ]
    n_attributes = 0 if graphs.attributes is None else graphs.attributes.shape[1]
    sizes = graphs.n_vertices, graphs.sizes.max(), len(graphs.indices)
    return len(graphs), len(set(bunch.target)), *sizes, *labels, n_attributes


@pytest.mark.parametrize("name", COUNTS)
def test_tu_counts(name):
    assert counts(load_dataset(benchmark_file(f"tu/{name}.zip"))) == COUNTS[name]


def test_collab_loses_only_its_self_loops():
    path = benchmark_file("mat/COLLAB.mat")
    loops = [np.count_nonzero(s["am"].diagonal()) for s in scipy.io.loadmat(path)["graph"][0]]
    assert np.count_nonzero(loops) == 1_902
    assert counts(load_mat(path)) == (5_000, 3, 372_474, 492, 24_574_995 - sum(loops), 0, 0, 0)


@pytest.mark.parametrize("name", ["MUTAG", "ENZYMES"])
def test_tu_and_mat_agree(name):
    tu, mat = load_tu(benchmark_file(f"tu/{name}.zip")), load_mat(benchmark_file(f"mat/{name}.mat"))
    assert_same(tu.data, mat.data)
    assert tu.target.tolist() == mat.target.tolist()


def test_the_bad_rows_of_bbbp_never_shift_a_label():
    chem = pytest.importorskip("rdkit.Chem")
    path = benchmark_file("csv/BBBP.csv")
    with pytest.raises(ValueError, match="11 of 2,050 rows"):
        load_dataset(path, target="BBBP")
    bunch = load_dataset(path, target="BBBP", groups="scaffold", skip_invalid=True)
    table = pd.read_csv(path)
    molecules = table.smiles.map(chem.MolFromSmiles).dropna()
    assert [row.place for row in bunch.skipped] == [
        f"line {row + 2}" for row in table.index.difference(molecules.index)
    ]
    assert bunch.ids.tolist() == [str(row + 1) for row in molecules.index]
    assert bunch.target.tolist() == table.BBBP[molecules.index].tolist()
    lone_hydrogens = table.smiles[molecules.index].str.count(r"\[H\+\]")
    heavy_atoms = [molecule.GetNumHeavyAtoms() for molecule in molecules]
    assert bunch.data.sizes.tolist() == (heavy_atoms + lone_hydrogens).tolist()
    assert len(bunch.groups) == 2_039


@pytest.mark.parametrize(
    ("name", "target", "n_rows"),
    [("ESOL", "measured log solubility in mols per litre", 1_128), ("Lipophilicity", "exp", 4_200)],
)
def test_regression_sets(name, target, n_rows):
    pytest.importorskip("rdkit")
    bunch = load_dataset(path := benchmark_file(f"csv/{name}.csv"), target=target)
    assert len(bunch.data) == n_rows
    np.testing.assert_allclose(bunch.target, pd.read_csv(path)[target])


def test_hiv_streams_every_row():
    pytest.importorskip("rdkit")
    readable = np.concatenate([c.readable for c in read_chunks(benchmark_file("csv/HIV.csv"))])
    assert (len(readable), np.count_nonzero(~readable)) == (41_127, 7)
