import numpy as np
import pytest
from PIL import ExifTags, Image

from vosflow.data.images import Frames, read_frame
from vosflow.errors import VosflowError

GREY = np.arange(6, dtype=np.uint8).reshape(2, 3) * 40


@pytest.mark.parametrize(
    "image",
    [
        *(Image.fromarray(GREY).convert(mode) for mode in ("L", "LA", "P", "RGB", "RGBA")),
        Image.fromarray(GREY.astype(np.uint16) * 257),
    ],
    ids=lambda image: image.mode,
)
def test_every_mode_becomes_8_bit_rgb(tmp_path, image):
    image.save(tmp_path / "frame.png")
    frame = read_frame(tmp_path / "frame.png")
    np.testing.assert_array_equal(frame, np.dstack([GREY] * 3), strict=True)


def test_a_photo_taken_sideways_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(GREY).save(tmp_path / "frame.png", exif=exif)
    np.testing.assert_array_equal(read_frame(tmp_path / "frame.png")[..., 0], np.rot90(GREY, -1))


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize("kept", [0, 0.01, 0.5])
def test_a_truncated_frame_is_named(tmp_path, suffix, kept):
    path = tmp_path / f"frame{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(256, size=(64, 64), dtype="u1")).save(path)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(VosflowError, match=rf"frame\{suffix} cannot be read.*Replace"):
        read_frame(path)


def test_frames_are_opened_only_when_asked_for(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "0.png")
    frames = Frames((tmp_path / "0.png", tmp_path / "1.png"))
    assert (len(frames), frames.shape, frames[0].shape) == (2, (2, 3), (2, 3, 3))
    with pytest.raises(VosflowError, match=r"1\.png is missing"):
        frames[1]


def test_a_frame_of_another_size_is_named(tmp_path):
    Image.fromarray(GREY).save(tmp_path / "0.png")
    Image.fromarray(GREY.T).save(tmp_path / "1.png")
    with pytest.raises(VosflowError, match=r"1\.png is 2×3, but the first frame is 3×2"):
        list(Frames((tmp_path / "0.png", tmp_path / "1.png")))
