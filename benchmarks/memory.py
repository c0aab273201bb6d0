"""Peak memory and time of `vosflow segment`, as a video gets longer.

    python benchmarks/memory.py FRAMES 100 2000 [arguments for vosflow segment]

FRAMES is a folder of frames, which is played forwards and backwards up to each length.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import VOSFLOW, cost_of, show, to_and_fro

from vosflow.data.frame_folder import list_frames


def measure(frames: list[Path], length: int, arguments: list[str]) -> tuple[int, int, float]:
    with TemporaryDirectory() as scratch:
        (clip := Path(scratch, "clip")).mkdir()
        for index, frame in enumerate(to_and_fro(frames, length)):
            (clip / f"{index}{frame.suffix}").symlink_to(frame.absolute())
        cost = cost_of(*VOSFLOW, "segment", clip, "-o", Path(scratch, "out"), *arguments)
        return length, round(cost.megabytes), cost.seconds / length


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frames", metavar="FRAMES", type=Path)
    parser.add_argument("lengths", type=int, nargs="+")
    options, arguments = parser.parse_known_args()
    frames = list_frames(options.frames)
    rows = [measure(frames, length, arguments) for length in options.lengths]
    show(["Frames", "Peak MB", "s a frame"], rows)


if __name__ == "__main__":
    main()
