"""Each interface as a new process, on small and large inputs.

They are made from FBMS's horses03, which nothing was tuned to. For 500 sequences, the workflow
scores given masks: that shows its own cost, which a method's would hide.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from overhead import core_seconds
from PIL import Image
from timing import VOSFLOW, Cost, cost_of, parser_for, show, to_and_fro

from vosflow.data.annotated import read_annotated
from vosflow.data.datasets import load_sequences
from vosflow.data.images import Frames
from vosflow.data.masks import write_mask
from vosflow.data.sequence import FRAME_RATE, VideoSequence
from vosflow.data.video import write_video
from vosflow.geometry import resize, resize_mask

SHAPES = {"240p": (240, 426), "4K": (2160, 3840)}
CALL = "import sys, vosflow; sum(1 for _ in vosflow.segment(sys.argv[1], quality='fast'))"
RUN = *VOSFLOW, "run", "--cores", "all", "--config"


class Case(NamedTuple):
    sequences: int
    frames: int
    size: str

    def __str__(self) -> str:
        return f"{self.sequences} × {self.frames:,} frames, {self.size}"


def write_clip(source: VideoSequence, case: Case, folder: Path) -> Path:
    (video := folder / "videos/clip.mp4").parent.mkdir()
    frames, shape = Frames(tuple(to_and_fro(source.frames, case.frames))), SHAPES[case.size]
    timed = ((i / FRAME_RATE, resize(frame, shape)) for i, frame in enumerate(frames))
    write_video(video, timed, shape)
    return video


def write_davis(source: VideoSequence, case: Case, folder: Path) -> Path:
    """Give the folder of the annotations, which also serve as the masks to score."""
    root, shape, lines = folder / "DAVIS", SHAPES[case.size], []
    frame, mask = read_annotated(source, source.scored[1])
    Image.fromarray(resize(frame, shape)).save(folder / "one.jpg")
    write_mask(folder / "one.png", resize_mask(mask, shape))
    for stem in (f"480p/s{s}/{i:05d}" for s in range(case.sequences) for i in range(case.frames)):
        files = f"JPEGImages/{stem}.jpg", f"Annotations/{stem}.png"
        for file in (root / file for file in files):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.symlink_to(folder / f"one{file.suffix}")
        lines.append(" ".join(files))
    (root / "ImageSets/480p").mkdir(parents=True)
    (root / "ImageSets/480p/val.txt").write_text("\n".join(lines))
    return root / "Annotations/480p"


def segmenting(source: VideoSequence, case: Case, folder: Path) -> Iterator[tuple[str, Cost]]:
    video = write_clip(source, case, folder)
    yield "segment", cost_of(*VOSFLOW, "segment", video, "-o", folder)
    yield "Python call, fast", cost_of(sys.executable, "-c", CALL, video)
    if case.frames < 100:
        yield "Workflow, four methods", cost_of(*RUN, "dataset=videos", "data=videos", cwd=folder)
        stages = core_seconds(folder / "results").most_common()
        print(f"{case}:", ", ".join(f"{name} {seconds:.1f} s" for name, seconds in stages))


def scoring(source: VideoSequence, case: Case, folder: Path) -> Iterator[tuple[str, Cost]]:
    masks = write_davis(source, case, folder)
    yield "evaluate", cost_of(*VOSFLOW, "evaluate", masks, "--dataset=davis2016", "--data", folder)
    (folder / "experiments").mkdir()
    (folder / "experiments/given.yaml").write_text(f"title: T\nrows: {{given: {{masks: {masks}}}}}")
    for name in ("Workflow, given masks", "Workflow, nothing to do"):
        yield name, cost_of(*RUN, "dataset=davis2016", "data=.", "rows=[given]", cwd=folder)


def row(name: str, case: str, cost: Cost) -> list[object]:
    # This process's own peak would hide a smaller one, and that of a workflow's jobs is not seen.
    has_peak = name.startswith(("segment", "Python call"))
    return [name, case, cost.seconds, round(cost.megabytes) if has_peak else None]


def main() -> None:
    (source,) = load_sequences("fbms", parser_for(__doc__).parse_args().data, "dev", ["horses03"])
    rows = [
        row("--help", "", cost_of(*VOSFLOW, "--help")),
        row("A wrong argument", "", cost_of(*VOSFLOW, "segment", "--x", status=2)),
    ]
    sizes = [(10, "240p"), (10, "4K"), (2000, "240p")]
    plans = [(segmenting, Case(1, *size)) for size in sorted([*sizes, (100, "240p")])]
    plans += [(scoring, Case(2, *size)) for size in sizes] + [(scoring, Case(500, *sizes[0]))]
    for measure, case in plans:
        with TemporaryDirectory() as folder:
            costs = measure(source, case, Path(folder))
            rows += [row(name, str(case), cost) for name, cost in costs]
    show(["", "Input", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
