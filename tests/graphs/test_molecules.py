import pytest

from skdeepmap.graphs import as_graphs
from tests.graphs.compare import assert_same, edges

Chem = pytest.importorskip("rdkit.Chem")


def test_the_scheme_on_a_molecule_worked_by_hand():
    graphs = as_graphs(["[O-]C(=O)c1cc[nH]c1.C1C[NH2+]1.[Fe+3]"])
    assert " ".join(graphs.labels.tolist()) == "O- C O c cH cH nH cH CH2;R CH2;R NH2+;R Fe+3"
    bonds = edges(graphs, graphs.edge_labels)
    assert (bonds[0, 1], bonds[1, 2], bonds[3, 4]) == ("single", "double", "aromatic")
    assert (len(bonds), graphs.attributes) == (11, None)


@pytest.mark.parametrize(
    "smiles", ["Cn1cnc2c1c(=O)n(C)c(=O)n2C", "C[C@H](N)C(=O)O", "[H]/N=C/c1c[nH]cc1", "[2H]OC", "O"]
)
def test_each_way_to_write_a_molecule_gives_the_same_graph(smiles):
    molecule = Chem.MolFromSmiles(smiles)
    kekulised = Chem.Mol(molecule)
    Chem.Kekulize(kekulised, clearAromaticFlags=True)
    before = kekulised.ToBinary()
    block = Chem.MolToMolBlock(Chem.AddHs(molecule))
    for form in (
        molecule,
        kekulised,
        Chem.MolToSmiles(kekulised, kekuleSmiles=True, canonical=False),
        Chem.AddHs(molecule),
        Chem.MolFromMolBlock(block, removeHs=False, sanitize=False),
        f" {smiles}\t",
    ):
        assert_same(as_graphs([form]), as_graphs([smiles]))
    assert kekulised.ToBinary() == before


def test_hydrogens_with_no_heavy_neighbour_stay_and_ids_are_atom_indices():
    graphs = as_graphs(["[H+]", "[H][H]", "[H]OC"])
    assert graphs.labels.tolist() == ["H+", "HH", "OH", "CH3"]
    assert graphs.original_ids.tolist() == [0, 0, 1, 2]


@pytest.mark.parametrize(
    "smiles", ["C(", "c1cccc1", "C(C)(C)(C)(C)C", "CC O", "CC\xe9", "C\nC", ""]
)
def test_bad_smiles_is_named_in_one_line_and_nothing_is_printed(smiles, capfd):
    with pytest.raises(ValueError, match=r"^Graph 1: [^\n]*$"):
        as_graphs(["C", smiles])
    assert capfd.readouterr() == ("", "")
