import cv2
import numpy as np
import pytest
from shapes import texture

from vosflow.models.flow import DenseInverseSearch, sequence_flow

SCENE = cv2.GaussianBlur(texture((480, 854, 3)), (0, 0), 3)


@pytest.mark.parametrize("batch", [1, 2])
def test_flow_points_to_the_next_frame_in_pixels_of_its_own_grid(batch):
    frames = [np.roll(SCENE, (-4 * time, 8 * time), axis=(0, 1)) for time in range(3)]
    flows = list(sequence_flow(frames, DenseInverseSearch(427), 427, batch))
    assert [flow.shape for flow in flows] == [(240, 427, 2)] * 3
    # The last frame's is negated, so it points the same way.
    for flow in flows:
        assert np.median(flow, axis=(0, 1)) == pytest.approx((4, -2), abs=0.1)


def test_a_single_frame_has_zero_flow():
    (flow,) = sequence_flow([SCENE], DenseInverseSearch(427), 427)
    assert not flow.any()
