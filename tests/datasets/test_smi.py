import gzip

import pytest

from skdeepmap.datasets import load_dataset, read_chunks
from skdeepmap.graphs import as_graphs
from tests.graphs.compare import assert_same

Chem = pytest.importorskip("rdkit.Chem")

SMILES = ["CCO", "c1ccccc1", "C[C@H](N)O"]
PLAIN = "CCO ethyl alcohol\nc1ccccc1\nC[C@H](N)O 007\n"
TABBED = "CCO\tethyl alcohol\nc1ccccc1\t\nC[C@H](N)O\t007\n"


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        TABBED,
        "\ufeff" + PLAIN.replace("\n", " \r\n\r\n").rstrip(),
        "# from Monday\n  " + PLAIN.replace("CCO ", "CCO    "),
        "SMILES Name\n" + PLAIN,
        "smiles\n" + PLAIN,
        "smiles\tcompound id\tmass\n" + TABBED.replace("007", "007\t61"),
        PLAIN.replace(" 007", " |&1:1| 007"),
    ],
)
@pytest.mark.parametrize("name", ["m.smi", "M.SMI.gz"])
def test_a_line_is_a_smiles_and_its_name(tmp_path, name, text):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if "gz" in name else text.encode())
    bunch = load_dataset(tmp_path / name)
    assert_same(bunch.data, as_graphs(SMILES))
    assert bunch.ids.tolist() == ["ethyl alcohol", "2", "007"]


@pytest.mark.parametrize("delimiter", [" ", "\t", ","])
def test_what_rdkit_writes(tmp_path, delimiter):
    with Chem.SmilesWriter(str(tmp_path / "m.smi"), delimiter=delimiter) as writer:
        writer.SetProps(["y"])
        for number, molecule in enumerate(map(Chem.MolFromSmiles, SMILES)):
            molecule.SetProp("_Name", f"m{number}")
            molecule.SetProp("y", str(number / 2))
            writer.write(molecule)
    bunch = load_dataset(tmp_path / "m.smi", target="y", id_column="name")
    assert (bunch.target.tolist(), bunch.ids.tolist()) == ([0, 0.5, 1], ["m0", "m1", "m2"])
    assert bunch.data.sizes.tolist() == [3, 6, 4]


def test_bad_lines_keep_their_places(tmp_path):
    (path := tmp_path / "m.smi").write_text("smiles name y\nC( a 1\n\nCC two words 0\nCO c 1\n")
    (chunk,) = read_chunks(path)
    assert chunk.readable.tolist() == [False, False, True]
    with pytest.raises(ValueError, match="line 2, line 4"):
        load_dataset(path, target="y")
    with pytest.raises(ValueError, match="no column 'z'; it has 'smiles', 'name', 'y'"):
        load_dataset(path, target="z")
