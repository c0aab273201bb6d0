import io
import signal
import stat
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from zipfile import ZipFile, ZipInfo

import pytest

from vosflow.data.download import download_and_unzip
from vosflow.errors import VosflowError

FILES = {"DAVIS/README.md": "first", "DAVIS/JPEGImages/00000.jpg": "second"}

KILLED_AT_SECOND_MEMBER = """
import os, pathlib, signal, sys
from vosflow.data.download import download_and_unzip

def kill(event, arguments):
    if event == "open" and str(arguments[0]).endswith("00000.jpg"):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill)
download_and_unzip(sys.argv[1], pathlib.Path(sys.argv[2]))
"""


def zipped(files):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


ARCHIVE = zipped(FILES)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body, length = self.server.replies.pop(0)
        self.send_response(status)
        if length:
            self.send_header("Content-Length", length)
        self.end_headers()
        self.wfile.write(body)


def reply(body, *, status=200, length=None):
    return status, body, length


@pytest.fixture
def server(monkeypatch):
    """A loopback server that gives each of its `replies` once."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/DAVIS-data.zip"
        server.replies = [reply(ARCHIVE, length=len(ARCHIVE))]
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_only_the_unpacked_folder_is_left(server, tmp_path, capsys):
    download_and_unzip(server.url, tmp_path / "new")
    assert contents(tmp_path / "new") == FILES
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["DAVIS"]
    assert "100%" in capsys.readouterr().err


def test_an_earlier_copy_is_replaced_and_its_neighbours_are_kept(server, tmp_path):
    (tmp_path / "DAVIS").mkdir()
    (tmp_path / "DAVIS/stale").write_text("stale")
    (tmp_path / "notes").write_text("mine")
    download_and_unzip(server.url, tmp_path)
    assert contents(tmp_path) == FILES | {"notes": "mine"}


@pytest.mark.parametrize(
    "bad",
    [
        pytest.param(reply(b"", status=404), id="not found"),
        pytest.param(reply(ARCHIVE[:100], length=len(ARCHIVE)), id="interrupted"),
        pytest.param(reply(ARCHIVE[:100]), id="truncated with no length"),
        pytest.param(reply(b"<html>Log in</html>"), id="not a zip"),
        pytest.param(reply(ARCHIVE.replace(b"second", b"sec0nd")), id="corrupt member"),
        pytest.param(reply(zipped({})), id="empty"),
        pytest.param(reply(ARCHIVE * 1000, length=10**12), id="too long"),
    ],
)
def test_a_bad_download_is_refused_and_fetched_again(server, tmp_path, bad):
    server.replies.insert(0, bad)
    with pytest.raises(VosflowError, match="data=DIR") as error:
        download_and_unzip(server.url, tmp_path)
    assert server.url in str(error.value)
    assert contents(tmp_path) == {}
    download_and_unzip(server.url, tmp_path)
    assert contents(tmp_path) == FILES


def test_a_kill_while_unpacking_is_finished_without_fetching_again(server, tmp_path):
    command = [sys.executable, "-c", KILLED_AT_SECOND_MEMBER, server.url, tmp_path]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    assert list(tmp_path.rglob("README.md"))
    assert not (tmp_path / "DAVIS").exists()
    assert server.replies == []
    download_and_unzip(server.url, tmp_path)
    assert contents(tmp_path) == FILES


def test_an_archive_cannot_write_outside_its_folder(server, tmp_path):
    link = ZipInfo("DAVIS/link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = {"../../../../climbed": "", f"{tmp_path}/absolute": "", link: str(tmp_path)}
    server.replies = [reply(zipped(members))]
    download_and_unzip(server.url, tmp_path / "data")
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
    assert not (tmp_path / "data/DAVIS/link").is_symlink()


def test_an_unwritable_folder_is_named(server, tmp_path):
    (tmp_path / "occupied").touch()
    with pytest.raises(VosflowError, match="occupied"):
        download_and_unzip(server.url, tmp_path / "occupied")
