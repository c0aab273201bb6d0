"""Instance proposals: boxes from a detector and from motion, made into masks by SAM 2."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vosflow.arrays import Frame, Mask
from vosflow.geometry import bounding_box, share_inside, window
from vosflow.instances import NO_CLASS, Instances
from vosflow.metrics.region import region_similarity
from vosflow.models.detector import Detections, Detector
from vosflow.models.sam import BoxSegmenter
from vosflow.settings import ProposalSettings


def propose(
    frames: Sequence[Frame],
    motion: Sequence[Mask],
    detector: Detector,
    segmenter: BoxSegmenter,
    settings: ProposalSettings,
) -> Iterator[Instances]:
    """Yield each frame's proposals. The models take all the frames at once."""
    blobs = [dominant_blob(moving) for moving in motion]
    detections = zip(detector(frames, settings.min_score), motion, blobs, strict=True)
    prompts = [_prompts(*each, settings.max_count) for each in detections]
    masks = segmenter(frames, [prompt.boxes for prompt in prompts])
    for outlines, prompt, blob in zip(masks, prompts, blobs, strict=True):
        found = Instances(outlines, *prompt)
        detected = found[found.classes != NO_CLASS]
        is_new = blob is not None and is_undetected_object(
            found.masks[-1], blob, detected, settings.min_motion_iou
        )
        yield found if is_new else detected


def _prompts(detections: Detections, motion: Mask, blob: Mask | None, count: int) -> Detections:
    """The best detections, and then the moving blob's box."""
    # In a crowd, a doubtful box that moves matters more than a sure one that does not.
    patches = (motion[window(box, 0, motion.shape)] for box in detections.boxes)
    moving = np.array([patch.sum() / max(patch.size, 1) for patch in patches])
    kept = np.sort(np.argsort(-(detections.scores + moving), kind="stable")[:count])
    boxes, scores, classes = (
        detections.boxes[kept],
        detections.scores[kept],
        detections.classes[kept],
    )
    if blob is None:
        return Detections(boxes, scores, classes)
    boxes = np.vstack([boxes, bounding_box(blob)])
    return Detections(boxes, np.append(scores, np.float32(0)), np.append(classes, NO_CLASS))


def dominant_blob(motion: Mask) -> Mask | None:
    """The connected part that holds most of the motion mask, if one does."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(motion.view(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    if 2 * areas.max(initial=0) <= areas.sum():
        return None
    return labels == 1 + areas.argmax()


def is_undetected_object(mask: Mask, blob: Mask, detected: Instances, min_iou: float) -> bool:
    """Waves, smoke and shadows move too, but SAM 2 finds no outline that fits their motion."""
    already_found = share_inside(mask[None], detected.union())[0] >= 0.5
    return not already_found and region_similarity(mask, blob) >= min_iou
