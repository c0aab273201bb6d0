"""Small videos, saved in the ways that cameras and editors save them."""

from dataclasses import replace
from fractions import Fraction

import av
import numpy as np

from vosflow.data import demo

FRAMES, TRUTH = zip(*demo.render(replace(demo.SPLITS["val"][1], length=6)), strict=True)


def save_video(
    path,
    frames,
    codec="libx264",
    pixels="yuv420p",
    times=None,
    turn=0,
    mirror=False,
    sound=0,
    rate=25,
    pixel_aspect=None,
    **muxing,
):
    """`times` are in milliseconds, and `sound` is the length of a silent track in seconds."""
    with path.open("wb") as file, av.open(file, "w", options=muxing) as container:
        stream = container.add_stream(codec, rate)
        stream.cctx.height, stream.cctx.width = frames[0].shape[:2]
        stream.cctx.pix_fmt, stream.cctx.bit_rate = pixels, 8_000_000
        if turn or mirror:
            stream.set_display_rotation(turn, hflip=mirror)
        if pixel_aspect:
            stream.cctx.sample_aspect_ratio = pixel_aspect
        if times:
            stream.cctx.time_base = Fraction(1, 1000)
        if sound:
            audio = container.add_stream("aac", 8000, layout="mono")
            silence = np.zeros((1, 8000 * sound), np.float32)
            samples = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            samples.sample_rate, samples.pts = 8000, 0
            container.mux(audio.encode(samples) + audio.encode())
        for index, image in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24")
            frame.pts = times[index] if times else index
            frame.time_base = Fraction(1, 1000 if times else rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
