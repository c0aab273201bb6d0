from dataclasses import replace

import numpy as np
import pytest
import yaml
from PIL import Image

from vosflow.data import demo

SCENES = [scene for scenes in demo.SPLITS.values() for scene in scenes]
TINY = demo.Scene(
    "tiny", demo.CUP, demo.GRAVEL, 20, (40, 10), (8, 12), (3, 1), (1, 0), length=3, size=(80, 48)
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    demo.generate(folder)
    return folder / "DAVIS"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize(("split", "sequences", "length"), [("train", 4, 8), ("val", 2, 12)])
def test_a_split_lists_frames_and_binary_masks(root, split, sequences, length):
    lines = (root / f"ImageSets/480p/{split}.txt").read_text().splitlines()
    assert len(set(lines)) == sequences * length
    for line in lines:
        frame, mask = (np.array(Image.open(f"{root}{name}")) for name in line.split())
        assert frame.shape == (240, 432, 3)
        assert mask.shape == (240, 432)
        assert np.unique(mask).tolist() == [0, 255]


def test_the_dev_sequence_is_in_train(root):
    assert "/JPEGImages/480p/dev-pan/00000.jpg" in (root / "ImageSets/480p/train.txt").read_text()


def test_every_sequence_counts_towards_stability(root):
    info = yaml.safe_load((root / "Annotations/db_info.yml").read_text())
    counted = {sequence["name"] for sequence in info["sequences"] if sequence["eval_t"]}
    assert counted == {folder.name for folder in (root / "JPEGImages/480p").iterdir()}


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.name)
def test_the_object_moves_and_its_lookalike_stays_on_the_background(scene):
    frames, masks = zip(*demo.render(scene), strict=True)
    assert any(scene.pan)
    assert 4 <= np.hypot(*scene.velocity) <= 6
    pixels, colours = np.argwhere(masks[0]), frames[0][masks[0]]
    for time, (frame, mask) in enumerate(zip(frames, masks, strict=True)):
        camera = time * np.array(scene.pan)
        moved = pixels + (time * np.array(scene.velocity) - camera)[::-1]
        still = pixels + (np.subtract(scene.lookalike, scene.start) - camera)[::-1]
        assert np.array_equal(np.argwhere(mask), moved)
        assert np.array_equal(frame[mask], colours)
        assert np.array_equal(frame[tuple(still.T)], colours)


def test_the_mask_covers_all_that_differs_from_the_scene_without_the_object():
    absent = replace(TINY, start=(-100, -100))
    for (frame, mask), (empty, _) in zip(demo.render(TINY), demo.render(absent), strict=True):
        assert np.array_equal((frame != empty).any(axis=-1), mask)


def test_the_same_bytes_are_written_each_time(root, tmp_path):
    demo.generate(tmp_path)
    assert contents(tmp_path / "DAVIS") == contents(root)


def test_a_failure_leaves_the_earlier_set_untouched(tmp_path):
    demo.generate(tmp_path, {"val": [TINY]})
    before = contents(tmp_path)
    other = replace(TINY, name="other")
    with pytest.raises(FileExistsError):
        demo.generate(tmp_path, {"val": [other, other]})
    assert contents(tmp_path) == before
