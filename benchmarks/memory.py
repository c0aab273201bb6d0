"""Peak memory and time of `vosflow segment`, as a video gets longer.

    python benchmarks/memory.py FRAMES 100 2000 [arguments for vosflow segment]

FRAMES is a folder of frames, which is played forwards and backwards up to each length.
"""

import argparse
import os
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from vosflow.data.frame_folder import list_frames
from vosflow.provenance import commit, processor


def measure(frames: list[Path], length: int, arguments: list[str]) -> tuple[float, float]:
    """Peak megabytes, and seconds a frame."""
    with TemporaryDirectory() as scratch:
        (clip := Path(scratch, "clip")).mkdir()
        for index, frame in enumerate(islice(cycle(frames + frames[-2:0:-1]), length)):
            (clip / f"{index}{frame.suffix}").symlink_to(frame.absolute())
        command = [sys.executable, "-m", "vosflow", "segment", str(clip), "-o", f"{scratch}/out"]
        started = time.perf_counter()
        # wait4 gives this one child's peak, where getrusage gives the highest of all so far.
        _, status, usage = os.wait4(os.posix_spawn(command[0], command + arguments, os.environ), 0)
        if status:
            sys.exit("vosflow segment failed.")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return megabytes, (time.perf_counter() - started) / length


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frames", metavar="FRAMES", type=Path)
    parser.add_argument("lengths", type=int, nargs="+")
    options, arguments = parser.parse_known_args()
    frames = list_frames(options.frames)
    rows = [[length, *measure(frames, length, arguments)] for length in options.lengths]
    headers = ["Frames", "Peak MB", "s a frame"]
    print(tabulate(rows, headers, tablefmt="github", floatfmt=("", ".0f", ".2f")))
    print(f"\n{processor()}. Commit {commit()}.")


if __name__ == "__main__":
    main()
