"""Instance proposals: boxes from a detector and from motion, made into masks by SAM 2."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from vosflow.arrays import Frame, Mask
from vosflow.geometry import bounding_box, share_inside, window
from vosflow.instances import NO_CLASS, Instances
from vosflow.metrics.region import region_similarity
from vosflow.models.detector import Detections, Detector
from vosflow.models.sam import BoxSegmenter
from vosflow.settings.shared import ProposalSettings

MAX_BLOBS = 4

SMALLEST_BLOB = 0.15
"""As a share of the motion mask."""


def large_blobs(motion: Mask) -> list[Mask]:
    """The main connected parts of the motion mask, the largest first."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(motion.view(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    largest = np.argsort(-areas, kind="stable")[:MAX_BLOBS]
    return [labels == 1 + i for i in largest if areas[i] >= SMALLEST_BLOB * areas.sum()]


def dominant_blob(motion: Mask) -> list[Mask]:
    """The connected part that holds most of the motion mask, if one does."""
    return [blob for blob in large_blobs(motion) if 2 * blob.sum() > motion.sum()]


def propose(
    frames: Sequence[Frame],
    motion: Sequence[Mask],
    detector: Detector,
    segmenter: BoxSegmenter,
    settings: ProposalSettings,
) -> Iterator[Instances]:
    """Yield each frame's proposals. The models take all the frames at once."""
    blobs = [dominant_blob(moving) for moving in motion]
    for found in outline_all(frames, motion, blobs, detector, segmenter, settings):
        yield found[~is_detected_too(found)]


def outline_all(
    frames: Sequence[Frame],
    motion: Sequence[Mask],
    blobs: Sequence[list[Mask]],
    detector: Detector,
    segmenter: BoxSegmenter,
    settings: ProposalSettings,
) -> Iterator[Instances]:
    """Each frame's detections, and then the objects that its blobs of motion show."""
    detections = zip(detector(frames, settings.min_score), motion, blobs, strict=True)
    prompts = [_prompts(*each, settings.max_count) for each in detections]
    masks = segmenter(frames, [prompt.boxes for prompt in prompts])
    for outlines, prompt, boxed in zip(masks, prompts, blobs, strict=True):
        kept = prompt.classes != NO_CLASS
        # Waves, smoke and shadows move too, but SAM 2 finds no outline that fits their motion.
        fits = map(region_similarity, outlines[~kept], boxed)
        kept[~kept] = [fit >= settings.min_motion_iou for fit in fits]
        yield Instances(outlines, *prompt)[kept]


def is_detected_too(proposals: Instances) -> NDArray[np.bool_]:
    """Which proposals came from motion, and lie mostly in those that the detector gave."""
    from_motion = proposals.classes == NO_CLASS
    return from_motion & (share_inside(proposals.masks, proposals[~from_motion].union()) >= 0.5)


def _prompts(detections: Detections, motion: Mask, blobs: list[Mask], count: int) -> Detections:
    """The best detections, and then the moving blobs' boxes."""
    # In a crowd, a doubtful box that moves matters more than a sure one that does not.
    patches = (motion[window(box, 0, motion.shape)] for box in detections.boxes)
    moving = np.array([patch.sum() / max(patch.size, 1) for patch in patches])
    kept = np.sort(np.argsort(-(detections.scores + moving), kind="stable")[:count])
    return Detections(
        np.vstack([detections.boxes[kept], *map(bounding_box, blobs)]),
        np.pad(detections.scores[kept], (0, len(blobs))),
        np.pad(detections.classes[kept], (0, len(blobs)), constant_values=NO_CLASS),
    )
