import shutil
import subprocess
import sys

import pytest

from vosflow.data.datasets import caveats, load_sequences
from vosflow.data.davis import read_split, uses_2017_masks
from vosflow.errors import VosflowError


@pytest.fixture
def data(make_davis):
    return make_davis({"cat": 4, "two dogs": 3})


@pytest.fixture
def data_2017(data):
    (data / "DAVIS/Annotations/db_info.yml").unlink()
    (data / "DAVIS/ImageSets/480p").rename(data / "DAVIS/ImageSets/2016")
    (data / "DAVIS/ImageSets/2016/val.txt").write_text("cat\ntwo dogs\n")
    return data


def test_a_split_lists_frames_and_annotations(data):
    cat, dogs = read_split(data, "val")
    assert (cat.name, len(cat.frames), dogs.name, len(dogs.frames)) == ("cat", 4, "two dogs", 3)
    assert dogs.frames[2] == data / "DAVIS/JPEGImages/480p/two dogs/00002.jpg"
    assert dogs.annotations[2] == data / "DAVIS/Annotations/480p/two dogs/00002.png"
    assert read_split(data / "DAVIS", "val") == [cat, dogs]
    assert cat.scores_stability
    assert not uses_2017_masks(data)


def test_a_list_edited_on_windows_reads_the_same(data):
    expected = read_split(data, "val")
    path = data / "DAVIS/ImageSets/480p/val.txt"
    path.write_bytes(path.read_text().replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert read_split(data, "val") == expected


def test_annotations_need_not_exist(data):
    shutil.rmtree(data / "DAVIS/Annotations")
    assert [sequence.scores_stability for sequence in read_split(data, "val")] == [False, False]


def test_the_2017_layout_is_read_and_declared(data_2017):
    sequences = read_split(data_2017, "val")
    assert [(s.name, len(s.frames)) for s in sequences] == [("cat", 4), ("two dogs", 3)]
    partial, masks, stability = caveats("davis2016", data_2017, "val", sequences)
    assert "2 of the 20 val sequences" in partial
    assert "DAVIS 2017" in masks
    assert "db_info.yml" in stability


@pytest.mark.parametrize("layout", ["data", "data_2017"])
@pytest.mark.parametrize("frame", ["00000.jpg", "00002.jpg", "00003.jpg"])
def test_a_missing_frame_is_named(request, layout, frame):
    data = request.getfixturevalue(layout)
    (data / "DAVIS/JPEGImages/480p/cat" / frame).unlink()
    with pytest.raises(VosflowError, match=f"cat/{frame} is missing"):
        read_split(data, "val")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("ImageSets/480p/val.txt", "\n", "val.txt is empty"),
        ("ImageSets/480p/val.txt", "cat", "val.txt has the line 'cat'"),
        ("Annotations/db_info.yml", "[", "db_info.yml is not"),
        ("Annotations/db_info.yml", "", "db_info.yml is not"),
    ],
)
def test_a_broken_list_is_named(data, file, text, message):
    (data / "DAVIS" / file).write_text(text)
    with pytest.raises(VosflowError, match=message):
        read_split(data, "val")


@pytest.mark.parametrize(
    ("dataset", "folder", "split", "message"),
    [
        ("davis2016", "typo", "val", "typo does not exist"),
        ("davis2016", "DAVIS/JPEGImages", "val", "JPEGImages holds no DAVIS/ImageSets"),
        ("davis2016", "", "train", "train.txt is missing"),
        ("davis2016", "", "testing", "no split 'testing'"),
        ("davis", "", "val", "no data set 'davis'"),
    ],
)
def test_a_wrong_request_is_named(data, dataset, folder, split, message):
    with pytest.raises(VosflowError, match=message):
        load_sequences(dataset, data / folder, split, ())


def test_a_name_that_leads_out_of_the_results_folder_is_refused(data_2017):
    next(data_2017.rglob("2016/val.txt")).write_text("../../480p\n")
    with pytest.raises(VosflowError, match="List folders by name"):
        load_sequences("davis2016", data_2017, "val", ())


def test_dev_is_the_named_part_of_train(make_davis):
    data = make_davis({"cat": 3, "dog": 3}, "train")
    assert [s.name for s in load_sequences("demo", data, "train", ["dog"])] == ["cat", "dog"]
    assert [s.name for s in load_sequences("demo", data, "dev", ["dog", "eel"])] == ["dog"]
    with pytest.raises(VosflowError, match=r"none of the dev sequences \(eel\)"):
        load_sequences("demo", data, "dev", ["eel"])


def test_listing_loads_no_image_library():
    code = "import sys, vosflow.cli; print({'numpy', 'cv2', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_official_val_split_is_complete(real_data):
    sequences = read_split(real_data, "val")
    assert "partial" in caveats("davis2016", real_data, "val", sequences[1:] + sequences[1:2])[0]
    assert {"OCC", "FM"} <= {attribute for each in sequences for attribute in each.attributes}
    assert sum(sequence.scores_stability for sequence in sequences) == 10
    assert caveats("davis2016", real_data, "val", sequences) == []
