import pytest

from skdeepmap.datasets import load_dataset, load_sdf, read_chunks
from skdeepmap.graphs import as_graphs
from tests.graphs.compare import assert_same

Chem = pytest.importorskip("rdkit.Chem")

SMILES = ["CCO", "Oc1ccccc1", "c1cc[nH]c1", "C[NH3+].[Cl-]"]


def record(position, v3000=False):
    block = Chem.MolToMolBlock(Chem.AddHs(Chem.MolFromSmiles(SMILES[position])), forceV3000=v3000)
    return f"00{position}{block}> <Y>\n{position}.5\n\n$$$$\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_explicit_hydrogens_give_the_graphs_of_the_smiles(tmp_path, newline):
    text = "".join(record(position, v3000=position == 1) for position in range(4))
    (path := tmp_path / "m.SDF").write_text(text + "\n", encoding="utf-8-sig", newline=newline)
    bunch = load_dataset(path, target="y", groups="scaffold")
    assert_same(bunch.data, as_graphs(SMILES))
    assert (bunch.target.tolist(), bunch.ids[0]) == ([0.5, 1.5, 2.5, 3.5], "000")
    assert (bunch.groups.tolist(), bunch.smiles[0]) == ([0, 1, 2, 0], "CCO")
    with pytest.raises(ValueError, match=r"no column 'z'; it has .*'Y'"):
        load_sdf(path, "z")


@pytest.mark.parametrize(
    "bad",
    [
        "$$$$\n",
        "junk\n$$$$\n",
        record(1)[:300] + "\n$$$$\n",
        record(1).replace(" O ", " F "),
        record(1).replace("$$$$\n", "") + record(1),
    ],
    ids=["blank", "junk", "short", "valence", "joined"],
)
def test_a_bad_record_is_marked_and_takes_no_other_with_it(tmp_path, bad, capfd):
    (path := tmp_path / "m.sdf").write_text(record(0) + bad + record(2) + record(3)[:-9])
    bunch = load_sdf(path, "Y", skip_invalid=True)
    assert (bunch.ids.tolist(), bunch.target.tolist()) == (["000", "002"], [0.5, 2.5])
    assert bunch.skipped[0].place == f"line {len(record(0).splitlines()) + 1}"
    assert [chunk.readable.tolist() for chunk in read_chunks(path, 3)] == [[1, 0, 1], [0]]
    assert capfd.readouterr() == ("", "")
