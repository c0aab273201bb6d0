import numpy as np
import pytest
from shapes import SHAPE, rectangle

from vosflow.metrics.region import region_similarity
from vosflow.motion import motion_masks, prominence

Y, X = np.mgrid[-1:1:480j, -1:1:854j].astype(np.float32)
CAMERAS = {
    "still": np.dstack([0 * X, 0 * Y]),
    "pan": np.dstack([0 * X + 12, 0 * Y - 3]),
    "zoom": np.dstack([9 * X, 5 * Y]),
    "ground plane": np.dstack([6 + 5 * Y + 3 * Y * Y, X * Y]),
}


def motion_mask(flow, shape, settings):
    return motion_masks([flow], shape, settings)[0]


def test_prominence_is_the_height_above_the_best_way_out():
    field = np.zeros((5, 9), np.float32)
    field[2] = [0, 3, 2, 5, 1, 1, 4, 1, 0]
    assert prominence(field)[2].tolist() == field[2].tolist()
    assert prominence(field + 7)[2].tolist() == field[2].tolist()
    # A ridge of 2 now leads from the peak of 5 to a border that is as high.
    field[:2] = 2
    assert prominence(field)[2].tolist() == [0, 1, 0, 3, 0, 0, 2, 0, 0]


@pytest.mark.parametrize("camera", CAMERAS)
def test_the_camera_alone_is_not_salient(defaults, camera):
    assert not motion_mask(CAMERAS[camera], SHAPE, defaults.motion).any()


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("box", [(300, 150, 500, 330), (0, 200, 160, 340)], ids=["middle", "edge"])
def test_an_object_is_found_under_any_camera(defaults, camera, box):
    flow, moving = CAMERAS[camera].copy(), rectangle(*box)
    flow[moving] += (-4, 1)
    assert region_similarity(motion_mask(flow, SHAPE, defaults.motion), moving) > 0.9


def test_a_followed_object_is_salient_though_its_flow_is_zero(defaults):
    flow, followed = CAMERAS["pan"].copy(), rectangle(250, 100, 600, 400)
    flow[followed] = 0
    assert region_similarity(motion_mask(flow, SHAPE, defaults.motion), followed) > 0.9


def test_a_slow_swimmer_stands_out_from_faster_ripples(defaults):
    swimmer, ripples = rectangle(100, 150, 300, 300), rectangle(450, 100, 750, 400)
    flows = [CAMERAS["pan"].copy() for _ in range(4)]
    for time, flow in enumerate(flows):
        flow[swimmer] += (1, 0)
        flow[ripples] += 9 * np.cos(2 * np.pi * time / 3)
    for mask in motion_masks(flows, SHAPE, defaults.motion):
        assert region_similarity(mask, swimmer) > 0.9
