"""Time `vosflow segment` beside SAM 2.1 tiny's video model as transformers ships it.

    python benchmarks/track_speed.py DIR

DIR holds DAVIS/. Our time is that of a new process for each clip, from its start to its last file.
The baseline is given the true first mask, and its imports and model loading are not counted.
"""

import time
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import torch
from timing import VOSFLOW, cost_of, parser_for, show
from transformers import Sam2VideoModel, Sam2VideoProcessor

from vosflow.arrays import Mask
from vosflow.data.annotated import read_truth
from vosflow.data.datasets import load_sequences
from vosflow.data.images import Frames
from vosflow.data.masks import read_mask
from vosflow.data.sequence import VideoSequence
from vosflow.metrics.summary import score_sequence, summarise_sequence
from vosflow.models.device import choose_device
from vosflow.models.hub import fetch
from vosflow.models.runtime import Runtime
from vosflow.settings.loading import load_settings

CLIPS = ("horsejump-low", "lucia", "elephant")
BASELINE = "SAM 2.1 tiny, true first mask"

Timed = tuple[float, list[Mask]]


def time_baseline(sequence: VideoSequence, folder: Path, runtime: Runtime) -> Timed:
    model = Sam2VideoModel.from_pretrained(folder, dtype=runtime.dtype).to(runtime.device)
    processor, frames = Sam2VideoProcessor.from_pretrained(folder), Frames(sequence.frames)
    started = time.perf_counter()
    session = processor.init_video_session(
        video=list(frames), inference_device=runtime.device, dtype=runtime.dtype
    )
    first = torch.tensor(read_truth(sequence, 0, frames.shape))
    processor.add_inputs_to_inference_session(session, frame_idx=0, obj_ids=1, input_masks=first)
    masks = [
        processor.post_process_masks([output.pred_masks], [frames.shape])[0][0, 0].cpu().numpy()
        for output in model.propagate_in_video_iterator(session, start_frame_idx=0)
    ]
    return time.perf_counter() - started, masks


def time_ours(sequence: VideoSequence, quality: str) -> Timed:
    with TemporaryDirectory() as out:
        arguments = ["segment", str(sequence.frames[0].parent), "-o", out, "--quality", quality]
        seconds = cost_of(*VOSFLOW, *arguments).seconds
        return seconds, [read_mask(path) for path in sorted(Path(out).glob("masks/*.png"))]


def j_and_f(sequence: VideoSequence, masks: list[Mask]) -> float:
    return summarise_sequence(score_sequence(sequence, masks.__getitem__, "JF"))["JF_mean"] or 0


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--clips", nargs="+", default=CLIPS, help="train sequences")
    parser.add_argument("--qualities", nargs="+", default=["balanced", "fast"])
    options = parser.parse_args()
    clips = load_sequences("davis2016", options.data, "dev", options.clips)
    models, runtime = load_settings().proposals, Runtime.on(choose_device("auto"))
    _, sam = fetch(models.detector), fetch(models.segmenter)

    runs = {quality: [time_ours(c, quality) for c in clips] for quality in options.qualities}
    runs[BASELINE] = [time_baseline(clip, sam.path, runtime) for clip in clips]

    frames = sum(len(clip.frames) for clip in clips)
    totals = {name: sum(seconds for seconds, _ in timed) for name, timed in runs.items()}
    rows = [
        [
            name,
            *(seconds for seconds, _ in timed),
            totals[name] / frames,
            totals[BASELINE] / totals[name],
            100 * fmean(map(j_and_f, clips, (masks for _, masks in timed), strict=True)),
        ]
        for name, timed in runs.items()
    ]
    headers = ["", *(f"{clip.name}, s" for clip in clips), "s a frame", "Times faster", "J&F"]
    show(headers, rows, f"{frames} frames, in {runtime.dtype} on {runtime.device}.")


if __name__ == "__main__":
    main()
