"""Write a file so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import IO


def check_writable(path: Path) -> None:
    """Raise at once what would otherwise stop `writing` only after the work is done."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder: give the name of a file.")
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(f"{path} is read-only.")
    if _is_device(path):
        return
    if not (folder := path.resolve().parent).is_dir():
        raise FileNotFoundError(f"Can't write {path}: there is no folder {folder}.")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"Can't write {path}: the folder {folder} is read-only.")


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a stream whose content replaces ``path`` if the block ends without an error."""
    check_writable(path)
    if _is_device(path):
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".skdeepmap-{token_hex(8)}.part")
    try:
        # The work goes to a file with no name, so that not even a kill can leave it behind.
        with TemporaryFile(dir=target.parent) as scratch:
            yield scratch
            scratch.seek(0)
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                shutil.copyfileobj(scratch, stream)
                stream.flush()
                os.fsync(stream.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            raise OSError(error.errno, f"{path} was not written: {error.strerror}") from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def _is_device(path: Path) -> bool:
    """A pipe or the null device must be written to, never replaced."""
    return path.exists() and not path.is_file()
