import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image
from PIL.PngImagePlugin import putchunk

from vosflow.data.masks import read_mask, write_mask
from vosflow.errors import VosflowError

Y, X = np.mgrid[:48, :64]
RADIUS = np.hypot(X - 32, Y - 24)
DISK = RADIUS < 15
WHITE = DISK * np.uint8(255)
OPAQUE = np.full_like(WHITE, 255)
SIDE_BY_SIDE = (DISK * (1 + (X > 27) + (X > 37))).astype(np.uint8)
NESTED = DISK.astype(np.uint8) + (RADIUS < 6)
SLOPE = np.clip((22 - RADIUS) / 16, 0, 1)
COLOURS = np.array([[0, 0, 0], [128, 0, 0], [0, 128, 0], [0, 0, 1]], np.uint8)


def with_palette(indices, colours):
    image = Image.fromarray(indices)
    image.putpalette(np.asarray(colours, np.uint8).tobytes())
    return image


CLEAR = {
    **{mode: Image.fromarray(WHITE).convert(mode) for mode in ("1", "L", "P", "LA", "RGB", "RGBA")},
    "0 and 1": DISK.astype(np.uint8),
    "16-bit 1": DISK.astype(np.uint16),
    "16-bit 256": DISK * np.uint16(256),
    "grey labels": SIDE_BY_SIDE,
    "spread grey labels": SIDE_BY_SIDE * 80,
    "colour labels": COLOURS[SIDE_BY_SIDE],
    "palette labels, one inside another": with_palette(NESTED, COLOURS),
    "all-black palette": with_palette(DISK.astype(np.uint8), np.zeros((2, 3))),
    "white on transparent black": np.dstack([WHITE, WHITE]),
    "alpha over white": np.dstack([OPAQUE, WHITE]),
    "alpha over black": np.dstack([~OPAQUE] * 3 + [WHITE]),
}
SOFT = {
    "probabilities": (SLOPE * 255).astype(np.uint8),
    "16-bit": (SLOPE * 65535).astype(np.uint16),
    "faint": (SLOPE * 3).astype(np.uint8),
    "three steps": (SLOPE * 2).astype(np.uint8) * 127,
    "never zero": np.where(DISK, 250, 5).astype(np.uint8),
    "resized": cv2.resize(WHITE, (32, 24), interpolation=cv2.INTER_AREA),
    "palette": Image.fromarray((SLOPE * 8).astype(np.uint8) * 31).convert("P"),
    "RGB": np.dstack([(SLOPE * 4).astype(np.uint8) * 63] * 3),
    "alpha": np.dstack([OPAQUE, (SLOPE * 255).astype(np.uint8)]),
    "heat map": cv2.applyColorMap((SLOPE * 255).astype(np.uint8), cv2.COLORMAP_HOT),
}
AMBIGUOUS = {
    "swapped palette": with_palette((~DISK).astype(np.uint8), [[255] * 3, [0] * 3]),
    "red on white": np.dstack([OPAQUE, ~WHITE, ~WHITE]),
    "black on transparent white": np.dstack([~WHITE, WHITE]),
}


@pytest.fixture
def save(tmp_path):
    def save(image):
        image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
        image.save(tmp_path / "mask.png")
        return tmp_path / "mask.png"

    return save


@pytest.mark.parametrize("name", CLEAR)
def test_each_way_to_save_a_mask_reads_the_same(save, name):
    np.testing.assert_array_equal(read_mask(save(CLEAR[name]), DISK.shape), DISK, strict=True)


def test_16_bit_colour_keeps_its_low_byte(tmp_path):
    cv2.imwrite(str(tmp_path / "mask.png"), np.dstack([DISK.astype(np.uint16)] * 3))
    np.testing.assert_array_equal(read_mask(tmp_path / "mask.png"), DISK)


def test_a_transparent_grey_level_changes_nothing(tmp_path):
    Image.fromarray(WHITE).save(tmp_path / "mask.png", transparency=0)
    np.testing.assert_array_equal(read_mask(tmp_path / "mask.png"), DISK, strict=True)


def test_4_bit_grey_as_png_optimisers_write_it(tmp_path):
    rows = np.pad(DISK[:, ::2] * 0xF0 + DISK[:, 1::2] * 0x0F, [(0, 0), (1, 0)]).astype(np.uint8)
    with (tmp_path / "mask.png").open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        putchunk(file, b"IHDR", struct.pack(">IIB4x", 64, 48, 4))
        putchunk(file, b"IDAT", zlib.compress(rows))
        putchunk(file, b"IEND")
    np.testing.assert_array_equal(read_mask(tmp_path / "mask.png"), DISK, strict=True)


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA"])
@pytest.mark.parametrize("value", [0, 255])
def test_empty_and_full_masks_are_masks(save, mode, value):
    assert read_mask(save(Image.new("L", (4, 4), value).convert(mode))).mean() == value / 255


@pytest.mark.parametrize("name", SOFT)
def test_soft_masks_are_refused(save, name):
    with pytest.raises(VosflowError, match=r"mask\.png looks soft.*Threshold"):
        read_mask(save(SOFT[name]))


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_masks_with_two_readings_are_refused(save, name):
    with pytest.raises(VosflowError, match=r"mask\.png is ambiguous.*Save it"):
        read_mask(save(AMBIGUOUS[name]))


def test_a_mask_of_the_wrong_size_is_named(save):
    with pytest.raises(VosflowError, match=r"mask\.png is 64×48, but its frame is 854×480"):
        read_mask(save(WHITE), (480, 854))


def test_missing_and_corrupt_masks_are_named(tmp_path):
    with pytest.raises(VosflowError, match=r"mask\.png is missing"):
        read_mask(tmp_path / "mask.png")
    (tmp_path / "mask.png").write_text("not an image")
    with pytest.raises(VosflowError, match=r"mask\.png cannot be read"):
        read_mask(tmp_path / "mask.png")


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
@pytest.mark.parametrize("length", [41, 70])
def test_a_truncated_mask_is_named(save, mode, length):
    path = save(Image.fromarray(WHITE).convert(mode))
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(VosflowError, match=r"mask\.png cannot be read"):
        read_mask(path)


@given(mask=arrays(bool, array_shapes(min_dims=2, max_dims=2)))
def test_written_masks_are_0_and_255_and_read_back(tmp_path_factory, mask):
    path = tmp_path_factory.getbasetemp() / "round-trip.png"
    write_mask(path, mask)
    np.testing.assert_array_equal(np.asarray(Image.open(path)), mask * np.uint8(255), strict=True)
    np.testing.assert_array_equal(read_mask(path), mask)


def test_the_one_davis_annotation_with_an_alpha_channel(real_data):
    assert read_mask(real_data / "DAVIS/Annotations/480p/bear/00077.png").sum() == 46035
