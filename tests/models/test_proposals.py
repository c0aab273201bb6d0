import numpy as np
import pytest
import torch
from shapes import rectangle
from transformers import DetrForObjectDetection

from vosflow.data import demo
from vosflow.errors import VosflowError
from vosflow.instances import NO_CLASS
from vosflow.metrics.region import region_similarity
from vosflow.models.close_up import close_up_mask
from vosflow.models.detector import Detector, fold_batch_norms
from vosflow.models.hub import fetch
from vosflow.models.pretrained import load_pretrained, to_batch
from vosflow.models.proposals import dominant_blob, propose
from vosflow.models.runtime import Runtime
from vosflow.models.sam import BoxSegmenter, Sam

FRAME, CUP = next(demo.render(demo.SPLITS["val"][1]))
COCO_CUP = 47


@pytest.fixture(scope="module")
def segmenter(defaults, runtime):
    settings = defaults.proposals
    return BoxSegmenter(Sam(fetch(settings.segmenter).path, runtime), settings.segmenter_size)


@pytest.fixture(scope="module")
def proposals(defaults, runtime, segmenter):
    settings = defaults.proposals
    detector = Detector(fetch(settings.detector).path, settings.detector_size, runtime)
    return lambda motion, **changes: next(
        propose([FRAME], [motion], detector, segmenter, settings.model_copy(update=changes))
    )


def test_both_cups_are_detected_and_motion_adds_no_duplicate(proposals):
    found = proposals(CUP)
    cups = found[found.classes == COCO_CUP]
    assert len(cups) == 2
    assert max(region_similarity(mask, CUP) for mask in cups.masks) > 0.9
    assert NO_CLASS not in found.classes


def test_motion_proposes_what_the_detector_misses(proposals):
    found = proposals(CUP, min_score=1)
    assert found.classes.tolist() == [NO_CLASS]
    assert region_similarity(found.masks[0], CUP) > 0.9


def test_with_no_detection_and_no_motion_there_is_no_proposal(proposals):
    found = proposals(np.zeros_like(CUP), min_score=1)
    assert found.masks.shape == (0, *CUP.shape)
    assert not found.union().any()


def test_a_crowd_does_not_displace_the_moving_object(proposals):
    assert region_similarity(proposals(CUP, max_count=1).union(), CUP) > 0.9


def test_the_close_up_lands_where_the_object_is(proposals, segmenter):
    mask = close_up_mask(FRAME, proposals(CUP, max_count=1), segmenter)
    assert region_similarity(mask, CUP) > 0.8
    assert (mask & ~CUP).sum() < 0.02 * CUP.sum()


def test_a_blob_dominates_only_with_most_of_the_motion():
    large, small = rectangle(0, 0, 20, 20), rectangle(50, 50, 60, 60)
    assert np.array_equal(dominant_blob(large | small), [large])
    assert not dominant_blob(small | rectangle(70, 50, 80, 60))


def test_another_kind_of_model_is_refused_and_not_filled_with_random_weights(defaults):
    with pytest.raises(VosflowError, match="DetrForObjectDetection"):
        load_pretrained(DetrForObjectDetection, fetch(defaults.appearance.encoder).path)


@pytest.mark.bfloat16
def test_bfloat16_gives_the_proposals_of_float32(defaults):
    changes = {"detector_size": 432, "segmenter_size": 256, "max_count": 1}
    settings = defaults.proposals.model_copy(update=changes)

    def cup(dtype):
        runtime = Runtime(torch.device("cpu"), dtype)
        detector = Detector(fetch(settings.detector).path, settings.detector_size, runtime)
        segmenter = BoxSegmenter(Sam(fetch(settings.segmenter).path, runtime), 256)
        return next(propose([FRAME], [CUP], detector, segmenter, settings))

    coarse, exact = cup(torch.bfloat16), cup(torch.float32)
    assert coarse.boxes == pytest.approx(exact.boxes, abs=2)
    assert region_similarity(coarse.union(), exact.union()) > 0.97


def test_a_batch_gives_each_frame_the_proposals_that_it_gets_alone(defaults):
    runtime, settings = Runtime(torch.device("cpu"), torch.float32), defaults.proposals
    detector = Detector(fetch(settings.detector).path, 320, runtime)
    segmenter = BoxSegmenter(Sam(fetch(settings.segmenter).path, runtime), 128)
    frames = [FRAME, np.zeros_like(FRAME), FRAME[:, ::-1].copy()]
    motion = [CUP, np.zeros_like(CUP), CUP[:, ::-1].copy()]
    batch = list(propose(frames, motion, detector, segmenter, settings))
    assert [bool(found) for found in batch] == [True, False, True]
    for frame, moving, found in zip(frames, motion, batch, strict=True):
        (alone,) = propose([frame], [moving], detector, segmenter, settings)
        assert found.boxes == pytest.approx(alone.boxes, abs=0.01)
        assert np.count_nonzero(found.masks != alone.masks) < 10


def test_folding_batch_norms_leaves_the_detections(defaults):
    model = DetrForObjectDetection.from_pretrained(fetch(defaults.proposals.detector).path)
    frame, _ = next(demo.render(demo.SPLITS["val"][1]))
    batch = to_batch([frame], (128, 224), torch.device("cpu"))
    expected = model(batch).pred_boxes
    fold_batch_norms(model)
    assert "BatchNorm" not in str(model)
    torch.testing.assert_close(model(batch).pred_boxes, expected, atol=1e-3, rtol=0)
