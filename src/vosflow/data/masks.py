"""Binary masks from image files, however they were saved, and back.

A file that could be read in two ways is refused, because the wrong way still gives a score.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import kornia_rs
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from vosflow.arrays import Mask
from vosflow.data.images import open_image
from vosflow.data.limits import dimensions
from vosflow.errors import VosflowError

MAX_OBJECTS = 32
"""More values than this are shades, not labels. DAVIS allows a method 20 objects."""

NEIGHBOURHOOD = np.ones((3, 3), np.uint8)


@contextmanager
def open_mask(path: Path, shape: tuple[int, int] | None) -> Iterator[Image.Image]:
    """Yield the image, having checked that it has the (height, width) of its frame."""
    with open_image(path, "mask") as image:
        if shape is not None and (image.height, image.width) != shape:
            raise VosflowError(
                f"The mask {path} is {dimensions((image.height, image.width))}, but its frame is "
                f"{dimensions(shape)}. Save it at the size of the frame."
            )
        yield image


def read_mask(path: Path, shape: tuple[int, int] | None = None) -> Mask:
    """Read the pixels above 0."""
    with open_mask(path, shape) as image:
        if image.mode == "P":
            values, grey = _palette_indices(path, image)
        elif len(image.getbands()) > 1:
            values, grey = _merged_channels(path)
        else:
            values, grey = _grey_levels(path, image), True

    mask = values > 0
    if np.count_nonzero(values == values.max()) in (np.count_nonzero(mask), mask.size):
        return mask
    if np.unique(values[mask]).size > MAX_OBJECTS or (grey and _fades_out(values)):
        raise VosflowError(
            f"The mask {path} looks soft: probabilities or blurred edges, not object labels. "
            "Threshold it, for example at half of full scale, and save it as 0 and 255."
        )
    if mask.all():
        raise _ambiguous(path, "it has several colours and none is black")
    return mask


def write_mask(path: Path, mask: Mask) -> None:
    """Write 0 and 255 in a grey PNG, which the official DAVIS tools read."""
    Image.fromarray(mask).convert("L").save(path, format="PNG")


def _grey_levels(path: Path, image: Image.Image) -> NDArray:
    # The tile's mode, as Pillow also calls 2-bit and 4-bit grey "L".
    if not isinstance(image, PngImageFile) or image.tile[0].args != "L":
        return np.asarray(image)
    # With Pillow's decoder, DAVIS's masks would take most of the time of scoring.
    try:
        return kornia_rs.io.decode_image_png_u8(path.read_bytes(), image.size[::-1], "mono")[..., 0]
    except Exception as error:  # It raises nothing narrower.
        raise OSError(error) from error


def _palette_indices(path: Path, image: Image.Image) -> tuple[NDArray, bool]:
    """The indices, and whether the colours that they stand for are all grey."""
    indices = np.asarray(image)
    palette = np.zeros(256 * 3, np.uint8)
    listed = image.getpalette() or []
    palette[: len(listed)] = listed
    colours = palette.reshape(256, 3)
    used = colours[np.flatnonzero(image.histogram())]
    # PNG optimisers reorder the palette, which would swap foreground and background.
    if colours[0].any() and not used.any(axis=1).all():
        raise _ambiguous(path, "its palette has black at an index other than 0")
    return indices, _is_grey(used)


def _merged_channels(path: Path) -> tuple[NDArray, bool]:
    """One number for each colour, 0 for black, and whether the colours are all grey."""
    # Pillow keeps only the high byte of 16-bit colour, which would turn a label of 1 into 0.
    pixels: NDArray | None = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise OSError("its pixels do not decode")
    colour, alpha = pixels[..., :3], pixels[..., 3:]
    values = colour @ np.array([1, 1 << 16, 1 << 32])
    if (alpha < np.iinfo(pixels.dtype).max).any():
        opacity = alpha[..., 0]
        if np.ptp(values) == 0:
            return opacity, True
        if not np.array_equal(values > 0, opacity > 0):
            raise _ambiguous(path, "its colours and its transparency show different shapes")
    return values, _is_grey(colour)


def _is_grey(colours: NDArray) -> bool:
    return bool((colours == colours[..., :1]).all())


def _fades_out(values: NDArray) -> bool:
    """Whether a few grey levels are the steps of a slope, rather than objects side by side.

    On a slope, the lower levels either cut the highest off from the background or are a thin rim.
    """
    levels = np.unique(values, return_inverse=True)[1].reshape(values.shape).astype(np.uint8)
    highest = levels == levels.max()
    lower = (values > 0) & ~highest
    near_background = cv2.dilate((values <= 0).view(np.uint8), NEIGHBOURHOOD).view(np.bool_)
    on_edge = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, NEIGHBOURHOOD) > 0
    return bool(not near_background[highest].any() or on_edge[lower].mean() > 0.9)


def _ambiguous(path: Path, reason: str) -> VosflowError:
    return VosflowError(
        f"The mask {path} is ambiguous: {reason}. "
        "Save it in grey, with 0 for the background and 255 for the foreground."
    )
