"""`vosflow segment` and `vosflow.segment`: masks for one video."""

import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vosflow.arrays import Mask
from vosflow.choices import Method, Quality
from vosflow.data.footage import Source, lay_out
from vosflow.errors import VosflowError
from vosflow.export import write_masks, write_overlay
from vosflow.files import FORMAT_VERSION, write_json
from vosflow.geometry import resize_mask
from vosflow.output_folder import OutputFolder
from vosflow.pipeline.direct import DirectRun
from vosflow.provenance import commit
from vosflow.settings.loading import Settings, load_settings
from vosflow.settings.validation import merge

OVERLAY, SUMMARY = "overlay.mp4", "summary.json"


def segment(
    source: Source,
    method: Method | None = None,
    quality: Quality | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    progress: bool = False,
) -> Iterator[Mask]:
    """Yield a boolean (height, width) mask for each frame, true on whatever moves.

    `source` is a video file, a folder of frames, or the frames themselves as uint8 RGB arrays.
    The method is `track` by default, and its quality `balanced`.
    `settings` overrides config.yaml, as in `{"device": "cpu"}`. The object is chosen on the whole
    video, so the first mask comes only when all are done. Bad input raises `VosflowError`.
    """
    chosen = choose_settings(method, quality, settings or {})
    run = DirectRun(chosen, progress)

    def masks() -> Iterator[Mask]:
        with TemporaryDirectory(prefix="vosflow-") as name:
            frames = Path(name, "frames")
            footage = lay_out(source, frames, chosen.footage)
            for mask in run.masks(footage.sequence("video", frames), Path(name)).series("mask"):
                yield resize_mask(mask, footage.shape)

    return masks()


def choose_settings(
    method: Method | None, quality: Quality | None, others: Mapping[str, Any]
) -> Settings:
    method = method or others.get("method", "track")
    if quality and method != "track":
        raise VosflowError(f"Only the method track has qualities. Leave it out for {method}.")
    named = {"method": method} | ({"track": {"quality": quality}} if quality else {})
    return load_settings(merge(others, named), dataset="videos")


def segment_to_folder(source: Path, out: Path, settings: Settings) -> dict[str, Any]:
    """Write the masks, the overlay and the summary, and give the summary."""
    started, folder = time.perf_counter(), OutputFolder(out)
    run = DirectRun(settings, show_progress=True)
    with folder.claimed():
        frames, draft = folder.scratch / "frames", folder.scratch / "draft"
        footage = lay_out(source, frames, settings.footage)
        sequence = footage.sequence(source.stem, frames)
        names = [*(f"masks/{name}" for name in sequence.mask_names), OVERLAY, SUMMARY]
        folder.check_free(names)

        masks = run.masks(sequence, folder.scratch).series("mask")
        draft.mkdir()
        with ThreadPoolExecutor(1) as beside:
            writing = beside.submit(write_masks, draft / "masks", sequence, masks)
            write_overlay(draft / OVERLAY, sequence, masks, footage)
            writing.result()
        found = sum(bool(mask.any()) for mask in masks)
        summary = {
            "format_version": FORMAT_VERSION,
            "input": source.name,
            "frames": len(masks),
            "width": footage.shape[1],
            "height": footage.shape[0],
            "moving_object_found": found > 0,
            "frames_with_object": found,
            "message": _in_words(found, len(masks)),
            "method": settings.method,
            "quality": settings.track.quality if settings.method == "track" else None,
            "models": run.revisions,
            "commit": commit(),
            "hardware": run.hardware,
            "seconds": round(time.perf_counter() - started, 1),
        }
        write_json(draft / SUMMARY, summary)
        folder.publish(draft, names)
    return summary


def _in_words(found: int, frames: int) -> str:
    if not found:
        return "No moving object was found, so every mask is empty."
    return f"A moving object was found in {found:,} of {frames:,} frames."
