"""The outside of a model file: a zip of one JSON document and its ``.npy`` arrays."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from skdeepmap.persistence.atomic import writing

FORMAT_NAME = "skdeepmap-model"
#: The version of the format that this release writes, and the newest that it reads.
FORMAT_VERSION = 1
#: A file may unpack to this much, and its document to this much.
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_DOCUMENT_BYTES = 64 * 2**20

_DOCUMENT, _ARRAY = "model.json", "$array"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


def write_document(path: Path, content: dict[str, Any]) -> None:
    """Write JSON values and arrays. The same content always gives the same bytes."""
    arrays: dict[str, np.ndarray] = {}

    def refer_to(array: np.ndarray) -> dict[str, str]:
        arrays[name := f"arrays/{len(arrays)}.npy"] = array
        return {_ARRAY: name}

    document = {"format": FORMAT_NAME, "format_version": FORMAT_VERSION, **content}
    text = json.dumps(document, indent=1, allow_nan=False, default=refer_to).encode()
    with writing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_member(_DOCUMENT), text)
        for name, array in arrays.items():
            with archive.open(_member(name), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)
        _check_size(path, archive)


def read_document(path: Path) -> dict[str, Any]:
    """Return what `write_document` was given."""
    with path.open("rb") as stream:
        with reporting_damage(path, "not a skdeepmap model file, or is cut off"):
            archive = zipfile.ZipFile(stream)
            archive.getinfo(_DOCUMENT)
        _check_size(path, archive)
        with reporting_damage(path):
            text = archive.read(_DOCUMENT)
            header = dict(json.loads(text))
        _check_version(path, header)
        with reporting_damage(path):
            unread = {member.filename: member for member in archive.infolist()}

            def resolve(node: dict[str, Any]) -> Any:
                return _read_array(archive, unread.pop(node[_ARRAY])) if _ARRAY in node else node

            document: dict[str, Any] = json.loads(text, object_hook=resolve)
    del document["format"], document["format_version"]
    return document


@contextmanager
def reporting_damage(path: Path, verdict: str = "damaged") -> Iterator[None]:
    """Turn whatever bad content raises into one kind of error, which names the file."""
    try:
        yield
    except (ValueError, TypeError, LookupError, OverflowError, *_ZIP_ERRORS) as error:
        cause = f"something is missing: {error}" if isinstance(error, LookupError) else error
        raise ValueError(f"{path} is {verdict} ({str(cause).rstrip('.')}).") from error


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return member


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    # zipfile never reads past the size that a member declares.
    for what, size, limit in (
        ("content", sum(member.file_size for member in archive.infolist()), MAX_UNPACKED_BYTES),
        (_DOCUMENT, archive.getinfo(_DOCUMENT).file_size, MAX_DOCUMENT_BYTES),
    ):
        if size > limit:
            raise ValueError(
                f"{path} is too large for a model file: its {what} unpacks to {size:,} bytes, "
                f"past the limit of {limit:,}."
            )


def _check_version(path: Path, header: dict[str, Any]) -> None:
    version = header.get("format_version")
    if header.get("format") != FORMAT_NAME or type(version) is not int or version < 1:
        raise ValueError(f"{path} is not a skdeepmap model file.")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{path} is in format {version}, from {header.get('written_by', 'a newer release')}; "
            f"this release reads up to format {FORMAT_VERSION}. Upgrade skdeepmap."
        )


def _read_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    with archive.open(member) as stream:
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        # Nothing is allocated on the header's word, and reading to the end checks the checksum.
        size = stream.tell() + math.prod(shape) * dtype.itemsize
        if dtype.kind not in "iuf" or size != member.file_size:
            raise ValueError(f"{member.filename} does not hold the numbers that it declares")
        stream.seek(0)
        return np.lib.format.read_array(stream, allow_pickle=False)
