import gzip
import json

import numpy as np
import pandas as pd
import pytest

from skdeepmap.datasets import load_dataset, load_smiles, read_chunks, scaffold_groups
from skdeepmap.graphs import as_graphs
from tests.graphs.compare import assert_same

pytest.importorskip("rdkit")

CLEAN = "name,smiles,y\n007,CCO,0.5\nb,c1ccccc1,-2\nc,CN,1.25\n"
FLAWED = "name,smiles,y,mass\n007,C,1,16\nb,C(,0,1\n\nc,CC,,30\nd,,1,1\ne,CCC,0,44\nf,C,1,2,3\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="molecules.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


def column(cells, delimiter=";"):
    return f"smiles{delimiter}y\n" + "".join(f'C{delimiter}"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "Solubility, by batch, site, year and lot\n\n" + CLEAN,
        "SMILES,,\n" + CLEAN,
        CLEAN.replace("smiles,y", "SMILES,Y "),
        CLEAN.replace("smiles", "Canonical_Smiles"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\nb,", '\n"b, or\n""B""",'),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
    ],
)
def test_files_as_people_save_them(saved, text):
    bunch = load_dataset(saved(text), target="y", id_column="name")
    assert_same(bunch.data, as_graphs(["CCO", "c1ccccc1", "CN"]))
    assert (bunch.target.tolist(), bunch.ids[0]) == ([0.5, -2, 1.25], "007")


def test_gzip_frames_and_named_encodings(saved):
    for source, options in (
        (saved(gzip.compress(CLEAN.encode()), "m.csv.gz"), {}),
        (saved(CLEAN.encode("utf-16"), "m.txt"), {"encoding": "utf-16"}),
        (pd.read_csv(saved(CLEAN)), {}),
    ):
        assert load_smiles(source, "y", **options).target.tolist() == [0.5, -2, 1.25]


def test_bad_rows_are_listed_with_the_option_to_skip_them(saved):
    rows = r"4 of 6 rows.*line 3, line 5, line 6, line 8\."
    with pytest.raises(ValueError, match=rf"{rows}.*skip_invalid=True \(--skip-invalid\)"):
        load_smiles(saved(FLAWED), "y")


def test_skipping_keeps_everything_aligned(saved):
    options = {"id_column": "name", "descriptors": ["mass"], "groups": "name"}
    bunch = load_dataset(saved(FLAWED), target="y", skip_invalid=True, **options)
    assert (bunch.data.sizes.tolist(), bunch.target.tolist()) == ([1, 3], [1, 0])
    assert bunch.ids.tolist() == bunch.groups.tolist() == ["007", "e"]
    assert (bunch.smiles.tolist(), bunch.data.descriptors.tolist()) == (["C", "CCC"], [[16], [44]])
    assert [row.id for row in bunch.skipped] == ["b", "c", "d", "f"]
    assert json.loads(json.dumps(bunch.skipped))[1] == ["c", "line 5", "The target is empty."]


def test_nothing_is_a_target_or_a_descriptor_by_default(saved):
    bunch = load_smiles(saved(CLEAN))
    assert (bunch.target, bunch.data.descriptors, bunch.ids.tolist()) == (None, None, list("123"))


def test_several_targets_may_have_gaps(saved):
    path = saved("smiles,a,b\nC,1,\nCC,,NA\nCCC,FALSE,1\nCCCC,1,toxic\n")
    bunch = load_smiles(path, ["a", "b"], skip_invalid=True)
    np.testing.assert_array_equal(bunch.target, [[1, np.nan], [0, 1]])
    assert [row.id for row in bunch.skipped] == ["2", "4"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-1", "1.0"], [1, -1, 1]),
        (["None", "Mild", "N/A", "#VALUE!"], ["None", "Mild"]),
        (["1A", "1B", "2"], ["1A", "1B", "2"]),
        (["+", "-", "++"], ["+", "-", "++"]),
        (["TRUE", "false", ""], [True, False]),
        (["1.5", ">10", "<1", ">10", "inf", "1e999", "-"], [1.5]),
        (["1.5", "2", "insoluble"], [1.5, 2.0]),
        (["5 nM", "12 nM", "3", "0.5 µM"], [3]),
        (["inactive"] * 4 + ["<0.5", "2.5", "5nM", "active"], ["inactive"] * 4 + ["active"]),
        (["1A", "2A", "3 strong", "0 none"], ["1A", "2A", "3 strong", "0 none"]),
        (["1,2-diol", "1,3-diol", "2-ol"], ["1,2-diol", "1,3-diol", "2-ol"]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234,5", "2"], [1234.5, 2.0]),
        (["1,234.5", "2"], [1234.5, 2.0]),
    ],
    ids=str,
)
def test_what_a_target_column_means(saved, cells, expected):
    target = load_smiles(saved(column(cells)), "y", skip_invalid=True).target
    assert repr(target.tolist()) == repr(expected)


@pytest.mark.parametrize(
    "cells",
    [
        ["5 nM", "5 nM", "7 uM"],
        ["5nM", "1\N{MICRO SIGN}M"],
        ["<0.5", "> 10", "≥100", "~3"],
        ["<0.5 mg/L", "12 mg/L"],
        ["3 days", "14 days"],
        ["45%", "50 %"],
        ["25 °C", "-3°C"],
        ["4 ± 1", "5+/-2"],
        ["1.5-2.5", "0,5 log units"],
        [f"{n}M" for n in range(12)],
    ],
    ids=str,
)
def test_measurements_are_never_taken_for_classes(saved, cells):
    with pytest.raises(ValueError, match=rf"{len(cells)} of {len(cells)} rows.*no unit or bound"):
        load_smiles(saved(column(cells)), "y")


@pytest.mark.parametrize("amounts", [["0.5", "12.5"], ["<1"], list(map(str, range(11)))], ids=str)
def test_measurements_among_a_majority_of_words_are_listed(saved, amounts):
    with pytest.raises(ValueError, match=rf"{len(amounts)} of .*a measurement among classes"):
        load_smiles(saved(column(["inactive"] * 20 + amounts)), "y")


@pytest.mark.parametrize(
    ("cells", "delimiter", "decimal", "first"),
    [
        (["1,234", "999"], ",", ".", 1234),
        (["1,234", "999"], ";", ",", 1.234),
        (["1.234", "999"], ";", ",", 1234),
        (["1,234", "2.5"], ",", ".", 1234),
    ],
)
def test_a_doubtful_decimal_mark_is_never_guessed(saved, cells, delimiter, decimal, first):
    path = saved(column(cells, delimiter))
    with pytest.raises(ValueError, match="decimal="):
        load_smiles(path, "y")
    assert load_smiles(path, "y", decimal=decimal).target[0] == first


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("smiles,y\n", {}, "no graphs"),
        ("structure,y\nC,1\n", {}, "it has 'structure', 'y'.*smiles_column"),
        (CLEAN, {"target": "z"}, "no column 'z'; it has 'name', 'smiles', 'y'"),
        ("smiles,y,y\nC,1,2\n", {"target": "y"}, "2 columns named 'y'"),
        (column(["Yes", "yes"]), {"target": "y"}, "differ only in case"),
        (column(["toxic", "toxic."]), {"target": "y"}, "or a full stop"),
        ('smiles,y\nC,"1\nCC,2\n', {}, "line 2.*quotation"),
        ("smiles,n\nC,é\n".encode("cp1252"), {}, "not utf-8 text.*encoding="),
        (CLEAN, {"encoding": "typo"}, "not the name of a text encoding"),
        (CLEAN, {"target": "y", "descriptors": "Y"}, "is a target"),
        (CLEAN, {"node_label": "x"}, "does not apply"),
        ("smiles\nC(\n", {"skip_invalid": True}, "No row is left"),
    ],
)
def test_mistakes_give_one_line(saved, text, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        load_dataset(saved(text), **options)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("chunk_size", [1, 4, 100])
def test_chunks_have_one_entry_for_each_row(saved, chunk_size):
    chunks = list(read_chunks(saved(FLAWED), chunk_size, id_column="name", descriptors="mass"))
    assert max(map(len, chunks)) == min(chunk_size, 6)
    assert [name for chunk in chunks for name in chunk.ids] == ["007", *"bcdef"]
    assert np.concatenate([chunk.readable for chunk in chunks]).tolist() == [1, 0, 1, 0, 1, 0]
    assert np.concatenate([chunk.data.sizes for chunk in chunks]).tolist() == [1, 0, 2, 0, 3, 0]
    good = as_graphs([chunk.data[chunk.readable] for chunk in chunks])
    assert_same(good, as_graphs(["C", "CC", "CCC"], descriptors=[16, 30, 44]))


def test_a_chunk_comes_before_the_rest_of_the_file_is_read(saved):
    chunks = read_chunks(saved(b"smiles\n" + b"C\n" * 100_000 + b"\xff"), 2)
    assert next(chunks).ids.tolist() == ["1", "2"]


def test_scaffold_groups_ignore_side_chains_spelling_and_stereochemistry(saved):
    smiles = [
        "Oc1ccccc1",
        "[2H]C1=CC=CC=C1CC",
        "CCO",
        "N",
        "C1CC[C@H]2CCCC[C@@H]2C1",
        "C1CCC2CCCCC2C1",
    ]
    assert scaffold_groups(smiles).tolist() == [0, 0, 1, 1, 2, 2]
    assert load_dataset(saved(CLEAN), groups="scaffold").groups.tolist() == [0, 1, 0]
    with pytest.raises(ValueError, match="Graph 1"):
        scaffold_groups(["C", "C("])


def test_a_header_cell_may_wrap_and_utf_8_may_have_a_bom(saved):
    path = saved('\ufeffsmiles,"log\r\nS",y\r\nCCO,1,3\r\nC(,2,4\r\n')
    bunch = load_smiles(path, ["log S", "y"], skip_invalid=True, encoding="utf8")
    assert (bunch.target.tolist(), bunch.skipped[0].place) == ([[1, 3]], "line 4")


def test_an_accent_is_the_same_however_it_is_stored(saved):
    path = saved(column(["irrit\xe9", "irrite\N{COMBINING ACUTE ACCENT}"]))
    bunch = load_smiles(path, "y", groups="y")
    assert bunch.target.tolist() == bunch.groups.tolist() == ["irrit\xe9"] * 2
