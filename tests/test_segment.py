"""`vosflow segment` and `vosflow.segment`, from the input to the files."""

import json

import cv2
import numpy as np
import pytest
import torch
import yaml
from clips import FRAMES, TRUTH, save_video
from PIL import Image
from project import QUICK

import vosflow
from vosflow.cli import main
from vosflow.data.video import read_video
from vosflow.geometry import resize_mask
from vosflow.metrics.region import region_similarity

SMALL = {key: value for key, value in QUICK.items() if key != "method"}


@pytest.fixture
def segment(tmp_path):
    (settings := tmp_path / "small.yaml").write_text(yaml.safe_dump(SMALL))
    out = tmp_path / "my {out}"

    def run(source, *options):
        assert (
            main(["segment", str(source), "-o", str(out), "--settings", str(settings), *options])
            == 0
        )
        masks = {path.name: np.array(Image.open(path)) for path in sorted(out.glob("masks/*"))}
        overlay = list(read_video(out / "overlay.mp4"))
        return masks, overlay, json.loads((out / "summary.json").read_bytes())

    return run


def test_a_4k_phone_video_gives_upright_masks_at_full_size(segment, tmp_path):
    stored = [np.rot90(cv2.resize(frame, (3840, 2160)), -1) for frame in FRAMES[:3]]
    masks, overlay, summary = segment(save_video(tmp_path / "phone.mov", stored, turn=90))
    assert list(masks) == ["00000.png", "00001.png", "00002.png"]
    for mask, truth in zip(masks.values(), TRUTH, strict=False):
        assert np.unique(mask).tolist() == [0, 255]
        assert region_similarity(mask > 0, resize_mask(truth, (2160, 3840))) > 0.9
    assert [each.frame.shape for each in overlay] == [(720, 1280, 3)] * 3
    assert summary.items() >= {"frames": 3, "width": 3840, "frames_with_object": 3}.items()


def test_masks_are_named_after_frames_and_a_rerun_replaces_them_all(segment, tmp_path):
    (folder := tmp_path / "frames").mkdir()
    for number, frame in zip((2, 9, 10), FRAMES, strict=False):
        Image.fromarray(frame).save(folder / f"frame_{number}.png")
    masks, _, summary = segment(folder, "--quality", "fast")
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    assert ("int8" in summary["hardware"]) == (is_x86 and "float32" in summary["hardware"])
    for number, truth in zip((2, 9, 10), TRUTH, strict=False):
        assert region_similarity(masks[f"frame_{number}.png"] > 0, truth) > 0.8

    masks, _, summary = segment(save_video(tmp_path / "still.mp4", [FRAMES[0]] * 2))
    assert list(masks) == ["00000.png", "00001.png"]
    assert not np.any(list(masks.values()))
    assert "int8" not in summary["hardware"]
    assert not summary["moving_object_found"]
    assert "No moving object" in summary["message"]


@pytest.mark.parametrize("method", ["track", "choo", "wang", "chain"])
def test_the_python_call_yields_a_mask_for_each_frame(method):
    masks = list(vosflow.segment(FRAMES[:3], method, settings=SMALL))
    assert len(masks) == 3
    assert min(map(region_similarity, masks, TRUTH[:3], strict=True)) > 0.8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["empty"], "has no frames"),
        (["notes.txt"], "not a video"),
        (["absent.mp4"], "There is no absent.mp4"),
        (["a.mp4", "--method", "choo", "--quality", "best"], "Only the method track"),
        (["a.mp4", "--settings", "absent.yaml"], "absent.yaml"),
    ],
)
def test_bad_input_gets_one_line_and_keeps_earlier_output(
    tmp_path, monkeypatch, capsys, options, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("notes " * 500)
    (tmp_path / "summary.json").write_text("earlier")
    assert main(["segment", *options, "-o", "."]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert (tmp_path / "summary.json").read_text() == "earlier"


def test_settings_that_need_training_point_to_the_workflow():
    with pytest.raises(vosflow.VosflowError, match="dataset=videos"):
        next(vosflow.segment(FRAMES, "choo", settings={"weights": "train"}))
