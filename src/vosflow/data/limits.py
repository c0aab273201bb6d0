"""How large an input may be. Limits are checked on a header or a listing, before any decoding."""

from vosflow.errors import VosflowError

MAX_SIDE = 8192
MAX_FRAMES = 100_000
"""Of one video: nearly an hour at 30 frames a second."""

MAX_ARCHIVE_BYTES = 50 * 10**9
"""As downloaded, and as unzipped."""
MAX_ARCHIVE_FILES = 500_000

MAX_TEXT_BYTES = 50 * 10**6
"""Of a split list, a Def.dat or a YAML file."""


def dimensions(shape: tuple[int, ...]) -> str:
    """An array's size as people write an image's: width first."""
    return f"{shape[1]}×{shape[0]}"


def check_size(label: object, shape: tuple[int, ...]) -> None:
    if max(shape[:2]) > MAX_SIDE:
        raise VosflowError(
            f"{label} is {dimensions(shape)}. Shrink it to at most {MAX_SIDE:,} pixels a side."
        )


def check_same_size(label: object, shape: tuple[int, ...], first: tuple[int, ...]) -> None:
    if shape[:2] != first[:2]:
        raise VosflowError(
            f"{label} is {dimensions(shape)}, but the first frame is {dimensions(first)}. "
            "Give all frames of a video the same size."
        )


def check_length(label: object, frames: int) -> None:
    if frames > MAX_FRAMES:
        raise VosflowError(f"{label} has more than {MAX_FRAMES:,} frames. Split it into parts.")
