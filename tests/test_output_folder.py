import json

import pytest

from vosflow.errors import VosflowError
from vosflow.output_folder import OutputFolder


def publish(root, files):
    folder = OutputFolder(root)
    with folder.claimed():
        for name, text in files.items():
            (folder.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (folder.scratch / name).write_text(text)
        folder.publish(folder.scratch, list(files))


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and ".vosflow" not in path.parts)
    return {str(path.relative_to(root)): path.read_text() for path in files}


def test_earlier_output_goes_and_other_files_stay(tmp_path):
    publish(tmp_path, {"masks/0.png": "old", "masks/1.png": "old", "summary.json": "old"})
    (tmp_path / "masks/mine.png").write_text("mine")
    publish(tmp_path, {"masks/0.png": "new", "summary.json": "new"})
    assert contents(tmp_path) == {
        "masks/0.png": "new",
        "masks/mine.png": "mine",
        "summary.json": "new",
    }


@pytest.mark.parametrize("name", ["masks/0.png", "summary.json"], ids=["edited", "never ours"])
def test_a_users_file_in_the_way_stops_the_run_and_nothing_changes(tmp_path, name):
    publish(tmp_path, {"masks/0.png": "old", "masks/1.png": "old"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(VosflowError, match="in the way"):
        publish(tmp_path, {"masks/0.png": "new", "summary.json": "new"})
    assert contents(tmp_path) == before


def test_nothing_outside_the_folder_is_deleted(tmp_path):
    publish(tmp_path / "out", {"a": "text"})
    (tmp_path / "precious").write_text("text")
    manifest = tmp_path / "out/.vosflow/written.json"
    digest = json.loads(manifest.read_text())["files"]["a"]
    names = ["../precious", str(tmp_path / "precious")]
    manifest.write_text(json.dumps({"files": dict.fromkeys(names, digest)}))
    publish(tmp_path / "out", {"b": "new"})
    assert (tmp_path / "precious").exists()


def test_a_second_run_into_one_folder_is_refused(tmp_path):
    with OutputFolder(tmp_path).claimed(), pytest.raises(VosflowError, match="Another run"):
        publish(tmp_path, {"a": "new"})
