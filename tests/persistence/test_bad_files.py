import io
import json
import pickle
import zipfile
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

from skdeepmap import load, save
from skdeepmap.persistence import container

FIXTURES = Path(__file__).parent / "format_1"
FEATURIZER = "model/parameters/steps/0/model"
NETWORK = "model/parameters/steps/1/model"


def members(name="classifier"):
    with zipfile.ZipFile(FIXTURES / f"{name}.skdm") as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def edited(path, place, change, name="classifier"):
    """Write a fixture again with one value changed or, if ``change`` is None, left out."""
    files = members(name)
    document = json.loads(files["model.json"])
    *route, last = (int(step) if step.isdigit() else step for step in place.split("/"))
    owner = reduce(getitem, route, document)
    if change is None:
        del owner[last]
    elif callable(change):
        member = owner[last]["$array"]
        result = change(np.load(io.BytesIO(files[member])))
        files[member] = result if isinstance(result, bytes) else npy(result)
    else:
        owner[last] = change
    return zipped(path, files | {"model.json": json.dumps(document)})


@pytest.mark.parametrize(
    ("place", "change", "message"),
    [
        ("format_version", 2, r"format 2, from skdeepmap .* up to format 1\. Upgrade"),
        ("format_version", "1", "not a skdeepmap model"),
        ("format", "other", "not a skdeepmap model"),
        ("model", None, "'model' is missing"),
        ("model/kind", "os.system", "'os.system' is unknown"),
        ("model/parameters/steps", [], "steps"),
        (f"{FEATURIZER}/parameters/receptive_field_size", None, "is missing"),
        (f"{FEATURIZER}/parameters/receptive_field_size", -1, "receptive_field_size"),
        (f"{FEATURIZER}/parameters/colour", "red", "'colour' is unknown"),
        (f"{FEATURIZER}/fitted/sequence_length", "9", "expected int"),
        (f"{FEATURIZER}/fitted/descriptor_mean", {"$array": "absent.npy"}, "absent.npy"),
        (f"{FEATURIZER}/fitted/descriptor_mean", lambda a: a[:1], "descriptors"),
        (f"{FEATURIZER}/fitted/descriptor_mean", lambda a: a.astype(int), "out of place"),
        (f"{FEATURIZER}/fitted/descriptor_mean", lambda a: npy(a)[:-8], "that it declares"),
        (f"{FEATURIZER}/fitted/feature_maps/0/fitted/vocabulary/keys", np.flip, "patterns"),
        (f"{FEATURIZER}/fitted/feature_maps/4/fitted/cut_attributes", lambda a: a + 2, "cuts"),
        (f"{NETWORK}/fitted/column_groups/0/stop", 1, "columns"),
        (f"{NETWORK}/fitted/classes/values", ["one"], "classes"),
        (f"{NETWORK}/fitted/weights/row_of_column", lambda a: a + 1, "weights"),
        (f"{NETWORK}/fitted/weights/row_of_column", lambda a: a[1:], "weights"),
        (f"{NETWORK}/fitted/weights/first_layer", lambda a: a[:, 1:], "weights"),
        (f"{NETWORK}/fitted/weights/first_layer", lambda a: a * np.nan, "weights"),
        (f"{NETWORK}/fitted/weights/later_layers/bias", None, "weights"),
        (f"{NETWORK}/fitted/wide_path/step_offsets", lambda a: a[1:], "wide path"),
    ],
)
def test_content_that_is_wrong_is_named_in_one_line(tmp_path, place, change, message):
    with pytest.raises(ValueError, match=rf"^\S*bad\.skdm is .*{message}") as caught:
        load(edited(tmp_path / "bad.skdm", place, change))
    assert "\n" not in str(caught.value)


def test_a_baseline_must_have_a_weight_for_each_column(tmp_path):
    place = "model/fitted/weights/row_of_column"
    with pytest.raises(ValueError, match="weights don't fit"):
        load(edited(tmp_path / "bad", place, lambda rows: rows[1:], "dcnn"))


def test_a_changed_byte_or_a_cut_is_an_error_or_changes_nothing(tmp_path):
    path, copy = tmp_path / "model", tmp_path / "copy"
    save(load(FIXTURES / "classifier.skdm")[0].maps_[4], path)
    whole, n_sound = path.read_bytes(), 0
    for at in (places := range(0, len(whole), 5)):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :]):
            path.write_bytes(content)
            try:
                save(load(path), copy)
            except ValueError as error:
                n_sound += str(error).startswith(f"{path} is ")
            else:
                assert copy.read_bytes() == whole
                n_sound += 1
    assert n_sound == 2 * len(places)


class Touch:
    """Unpickling this creates a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_is_never_run(tmp_path):
    touch, path = Touch(tmp_path / "ran"), tmp_path / "model"
    path.write_bytes(pickle.dumps(touch))
    with pytest.raises(ValueError, match="not a skdeepmap model"):
        load(path)
    with pytest.raises(ValueError, match="damaged"):
        load(edited(path, f"{FEATURIZER}/fitted/descriptor_mean", lambda _: np.array([touch])))
    assert not touch.path.exists()


@pytest.mark.parametrize("document", [b"[]", b"7", b"{", b"\xff", b"[" * 100_000], ids=len)
def test_a_document_that_is_no_model(tmp_path, document):
    with pytest.raises(ValueError, match=r"damaged|not a skdeepmap model"):
        load(zipped(tmp_path / "model", {"model.json": document}))


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_DOCUMENT_BYTES"])
def test_an_oversized_model_is_neither_read_nor_written(limit, tmp_path, monkeypatch):
    model = load(FIXTURES / "classifier.skdm")
    monkeypatch.setattr(container, limit, 1000)
    with pytest.raises(ValueError, match="past the limit of 1,000"):
        load(FIXTURES / "classifier.skdm")
    with pytest.raises(ValueError, match="past the limit of 1,000"):
        save(model, tmp_path / "model")
    assert list(tmp_path.iterdir()) == []
