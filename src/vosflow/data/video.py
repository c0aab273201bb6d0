"""Video files, read as a player shows them and written so that a browser plays them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from vosflow.arrays import Frame
from vosflow.data.limits import check_length, check_size
from vosflow.data.sequence import FRAME_RATE
from vosflow.errors import VosflowError

CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif"
"""FFmpeg would also render a text file as video, and fetch whatever a playlist names."""

SLACK_FRAMES, SLACK_SECONDS = 2, 0.15
"""A whole video may end both of these short of its stated length. Sound comes in blocks."""

FASTEST_RATE = 240
"""A file with a variable rate may state the ticks of its clock, such as 1,000 a second."""

CLOCK = Fraction(1, 90_000)


class TimedFrame(NamedTuple):
    seconds: float
    frame: Frame
    pixel_aspect: float
    """A pixel's width over its height. DV, HDV and DVDs have pixels that are not square."""


def read_video(path: Path) -> Iterator[TimedFrame]:
    """Yield each frame once, upright and in 8-bit RGB, however unevenly they are spaced."""
    with _opened(path) as (container, stream):
        check_size(path, (stream.cctx.height, stream.cctx.width))
        check_length(path, _stated_frames(container, stream))
        yield from _decode(container, stream, path)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, Any]]:
    options, covers = {"format_whitelist": CONTAINERS}, av.stream.Disposition.attached_pic
    try:
        # In a relative path, FFmpeg would read whatever precedes a colon as a protocol.
        with av.open(str(path.absolute()), options=options) as container:
            stream: Any = container.streams.best("video")
            if not stream or stream.disposition & covers or not stream.cctx:
                raise VosflowError(f"{path} has no video that can be decoded. Name a video file.")
            yield container, stream
    except av.FFmpegError as error:
        raise VosflowError(
            f"{path} is not a video, or is damaged or cut short ({error.strerror}). "
            "Name a whole video file, or a folder of frames."
        ) from None


def _decode(container: Any, stream: Any, path: Path) -> Iterator[TimedFrame]:
    rate, count, end = float(stream.average_rate or FRAME_RATE), 0, 0.0
    aspect = float(stream.sample_aspect_ratio or 1)
    # All streams, because the stated length may be the sound's.
    for packet in container.demux():
        if (start := packet.pts if packet.pts is not None else packet.dts) is not None:
            end = max(end, float((start + (packet.duration or 0)) * packet.time_base))
        if packet.stream is not stream:
            continue
        for frame in packet.decode():
            if frame.is_corrupt or packet.is_corrupt:
                raise VosflowError(
                    f"{path} is damaged or cut short at frame {count}. Copy it again."
                )
            seconds = count / rate if frame.time is None else frame.time
            yield TimedFrame(seconds, *_upright(frame, aspect))
            count += 1
    # FFmpeg takes the end of a truncated file for the end of the video.
    if end + SLACK_FRAMES / rate + SLACK_SECONDS < (stated := _stated_seconds(container, stream)):
        raise VosflowError(
            f"{path} is cut short: it has {end:.1f} of its {stated:.1f} seconds. Copy it again."
        )


def _stated_frames(container: Any, stream: Any) -> int:
    rate = stream.average_rate or 0
    return int(_stated_seconds(container, stream) * rate) if rate <= FASTEST_RATE else 0


def _stated_seconds(container: Any, stream: Any) -> float:
    if container.format.name == "avi":
        # Here FFmpeg shortens the duration to fit the file, but keeps the header's count.
        return float(stream.frames * stream.time_base)
    return (container.duration or 0) / av.time_base


def _upright(frame: av.VideoFrame, pixel_aspect: float) -> tuple[Frame, float]:
    pixels = frame.to_ndarray(format="rgb24")
    if matrix := frame.side_data.get("DISPLAYMATRIX"):
        # The matrix covers mirroring too, which `frame.rotation` leaves out.
        (a, b), (c, d) = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].tolist()
        if abs(b) > abs(a):
            pixels, pixel_aspect, a, d = pixels.transpose(1, 0, 2), 1 / pixel_aspect, c, b
        pixels = pixels[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]
    return np.ascontiguousarray(pixels, np.uint8), pixel_aspect


def write_video(
    path: Path,
    frames: Iterable[tuple[float, Frame]],
    shape: tuple[int, int],
    pixel_aspect: float = 1,
) -> None:
    """(seconds, frame) pairs as H.264 in MP4. It needs even sides, so an odd one gains a line."""
    padding = [(0, side % 2) for side in shape] + [(0, 0)]
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", FRAME_RATE, {"preset": "superfast"})
        stream.cctx.height, stream.cctx.width = (side + side % 2 for side in shape)
        stream.cctx.pix_fmt, stream.cctx.time_base = "yuv420p", CLOCK
        # PyAV converts with this matrix. Untagged, players would assume another at large sizes.
        stream.cctx.colorspace, stream.cctx.color_range = Colorspace.ITU601, ColorRange.MPEG
        stream.cctx.sample_aspect_ratio = Fraction(pixel_aspect).limit_denominator(1000)
        tick = -1
        for seconds, pixels in frames:
            frame = av.VideoFrame.from_ndarray(np.pad(pixels, padding, "edge"), "rgb24")
            frame.pts = tick = max(round(seconds / CLOCK), tick + 1)
            frame.time_base = CLOCK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
