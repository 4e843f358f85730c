import errno
import os
import shutil
import subprocess
import sys

import pytest

from skdeepmap.persistence.atomic import writing

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture
def earlier(tmp_path):
    """A file that must be all there is in its folder, and unchanged, when the test ends."""
    (path := tmp_path / "out").write_bytes(b"earlier")
    yield path
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"out": b"earlier"}


def write(path, content, then=lambda: None):
    with writing(path) as stream:
        stream.write(content)
        then()


def interrupt(*_):
    raise KeyboardInterrupt


def test_ctrl_c_during_the_work(earlier):
    with pytest.raises(KeyboardInterrupt):
        write(earlier, b"new", interrupt)


@pytest.mark.parametrize(("module", "step"), [(shutil, "copyfileobj"), (os, "replace")])
def test_ctrl_c_in_the_last_steps(earlier, monkeypatch, module, step):
    monkeypatch.setattr(module, step, interrupt)
    with pytest.raises(KeyboardInterrupt):
        write(earlier, b"new")


def test_a_disk_that_fills_at_the_last_moment(earlier, monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(OSError, match="out was not written: No space left"):
        write(earlier, b"new")


@posix_only
def test_a_full_disk_and_then_a_kill_while_a_model_is_saved(earlier):
    code = """
import os, resource, signal, sys, numpy, skdeepmap
model = skdeepmap.DeepMapFeaturizer("wl").fit([[(0, 1)]])
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (300, limits[1]))
try:
    skdeepmap.save(model, sys.argv[1])
except OSError as error:
    print(error, flush=True)
resource.setrlimit(resource.RLIMIT_FSIZE, limits)
numpy.lib.format.write_array = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
skdeepmap.save(model, sys.argv[1])
"""
    result = subprocess.run([sys.executable, "-c", code, earlier], capture_output=True, text=True)
    assert result.returncode == -9
    assert "out was not written" in result.stdout


def test_places_that_cannot_be_written_are_named(earlier):
    with pytest.raises(IsADirectoryError, match="is a folder"):
        write(earlier.parent, b"new")
    with pytest.raises(FileNotFoundError, match="no folder"):
        write(earlier.parent / "absent" / "out", b"new")


@posix_only
def test_links_permissions_and_pipes_stay_what_they_are(tmp_path):
    file, link, pipe = (tmp_path / name for name in ("file", "link", "pipe"))
    file.touch(0o600)
    link.symlink_to(file)
    write(link, b"new")
    assert (link.is_symlink(), file.read_bytes()) == (True, b"new")
    assert file.stat().st_mode & 0o777 == 0o600
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe, b"new")
        assert (pipe.is_fifo(), reader.read()) == (True, b"new")
