import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from skdeepmap.datasets import fetch, fetch_tu, load_dataset, load_mutag, save_tu


@pytest.fixture
def requested(tmp_path, monkeypatch):
    """Serve a toy set on loopback, under every name; return the list of names asked for."""
    save_tu(tmp_path / "TOY.zip", [[(0, 1)], [(0, 1), (1, 2)]], [0, 1])
    content, names = (tmp_path / "TOY.zip").read_bytes(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            names.append(name := self.path.strip("/").removesuffix(".zip"))
            self.send_response({"UNKNOWN": 404, "BUSY": 503}.get(name, 200))
            if name != "UNSIZED":
                self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[:100] if name in ("CUT", "UNSIZED") else content)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SKDEEPMAP_TU_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SKDEEPMAP_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(fetch, "TU_URL", None)  # so that no test can leave this machine
        yield names
        server.shutdown()


def test_a_set_is_downloaded_once_with_a_progress_bar(requested, tmp_path, capsys):
    assert fetch_tu("TOY").data.sizes.tolist() == [2, 3]
    assert "100%" in capsys.readouterr().err
    assert load_dataset("TOY").target.tolist() == [0, 1]
    assert requested == ["TOY"]
    fetch_tu("TOY", data_home=tmp_path / "other", progress=False)
    assert [path.name for path in (tmp_path / "other").iterdir()] == ["TOY.zip"]


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("UNKNOWN", ValueError, "no TU data set named 'UNKNOWN'"),
        ("BUSY", OSError, "answered 503"),
        ("CUT", OSError, "Could not download"),
        ("UNSIZED", OSError, "cut off"),
        ("../TOY", ValueError, "not the name"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(requested, tmp_path, name, error, message):
    with pytest.raises(error, match=message):
        fetch_tu(name)
    assert not list(tmp_path.glob("cache/*"))


def test_no_connection_gives_advice(requested):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(OSError, match="Check the network"):
            fetch_tu("TOY", base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")


def test_mutag_is_downloaded_only_without_grakel(requested, monkeypatch):
    if fetch.find_spec("grakel"):
        assert (len(load_mutag().data), requested) == (188, [])
    monkeypatch.setattr(fetch, "find_spec", lambda name: None)
    load_mutag()
    assert requested == ["MUTAG"]
