"""`track` at its default settings, with the real models, on staged scenes."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from vosflow.data import demo
from vosflow.data.demo import ASTRONAUT, BRICK, CAT, CUP, GRASS, GRAVEL, HELMET, SAUCER, SHUTTLE
from vosflow.metrics.region import region_similarity
from vosflow.models.detector import Detector
from vosflow.models.flow import DenseInverseSearch, flow_on_demand
from vosflow.models.hub import fetch
from vosflow.models.sam_memory import RememberingSam
from vosflow.settings.loading import load_settings
from vosflow.track.tracker import Tracker

SIZE, WORLD = (432, 240), (640, 360)


class Actor(NamedTuple):
    cutout: demo.Cutout
    height: int
    place: object
    """Its top left corner in the world: a point, or a function of time if it moves."""


def still_camera(time):
    return (0, 0, *SIZE)


def panning_camera(time):
    return (3 * time, time, SIZE[0] + 3 * time, SIZE[1] + time)


def zooming_camera(time):
    return (3.6 * time, 2 * time, SIZE[0] - 3.6 * time, SIZE[1] - 2 * time)


def film(actors, length=12, camera=still_camera, backdrop=GRASS, post=None):
    """Frames, and masks of what moves. `post` is the columns that a post in front of all hides."""
    frames, masks = [], []
    for time in range(length):
        world, truth = backdrop.image(WORLD), Image.new("L", WORLD)
        for cutout, height, place in actors:
            image, corner = cutout.image(height), place(time) if callable(place) else place
            world.paste(image, corner, image)
            truth.paste(255 * callable(place), corner, image)
        if post:
            box = (post[0], 0, post[1], WORLD[1])
            world.paste(BRICK.image(WORLD).crop(box), box)
            truth.paste(0, box)
        frame, mask = (
            x.resize(SIZE, Image.Resampling.BILINEAR, camera(time)) for x in (world, truth)
        )
        frames.append(np.array(frame))
        masks.append(np.array(mask) > 127)
    return frames, masks


@pytest.fixture(scope="module")
def track(defaults, runtime):
    names = defaults.proposals
    detector = Detector(fetch(names.detector).path, names.detector_size, runtime)
    load_sam = cache(partial(RememberingSam, fetch(names.segmenter).path, runtime))

    def run(frames, **overrides):
        settings, size = load_settings(overrides), defaults.flow.size
        sam = load_sam(settings.track.effort.int8)
        tracker = Tracker(detector, sam, settings.track, settings.motion, settings.proposals)
        masks = dict(
            tracker.segment(frames, flow_on_demand(frames, DenseInverseSearch(size), size))
        )
        return [masks[index] for index in range(len(frames))]

    return run


def scores(track, scene, /, **overrides):
    frames, truth = scene
    return np.array(list(map(region_similarity, track(frames, **overrides), truth, strict=True)))


WALKING_CUP = Actor(CUP, 90, lambda t: (90 + 5 * t, 70 + t))


@pytest.mark.parametrize("camera", [panning_camera, zooming_camera])
def test_a_static_look_alike_is_left_out_though_the_camera_moves(track, camera):
    assert scores(track, film([Actor(CUP, 90, (270, 90)), WALKING_CUP], camera=camera)).min() > 0.85


@pytest.mark.parametrize("quality", ["fast", "best"])
def test_every_quality_follows_the_object(track, quality):
    assert scores(track, film([WALKING_CUP], 5), track={"quality": quality}).min() > 0.8


def test_objects_that_the_detector_has_no_class_for(track):
    actors = [
        Actor(SHUTTLE, 150, lambda t: (60 + 4 * t, 40)),
        Actor(HELMET, 70, lambda t: (330 - 4 * t, 120)),
    ]
    assert scores(track, film(actors), proposals={"min_score": 1}).min() > 0.8


def test_an_object_of_several_parts(track):
    rider = Actor(CAT, 80, lambda t: (104 + 5 * t, 30))
    mount = Actor(SAUCER, 110, lambda t: (90 + 5 * t, 100))
    assert scores(track, film([mount, rider], backdrop=GRAVEL)).min() > 0.85


def test_several_moving_objects_give_their_union(track):
    other = Actor(ASTRONAUT, 170, lambda t: (300 - 3 * t, 40))
    assert scores(track, film([WALKING_CUP._replace(height=70), other])).min() > 0.85


def test_a_small_part_that_travels_apart_from_the_rest(track):
    pilot = Actor(CUP, 34, lambda t: (130 + 5 * t, 190))
    frames, _ = film([Actor(CAT, 130, lambda t: (90 + 5 * t, 10)), pilot])
    masks, (_, truth) = track(frames), film([pilot])
    assert min(mask[small].mean() for mask, small in zip(masks, truth, strict=True)) > 0.8


def test_an_object_is_found_again_after_an_occlusion(track):
    scene = film([Actor(CUP, 70, lambda t: (20 + 12 * t, 90))], 26, post=(150, 260))
    result = scores(track, scene)
    assert not scene[1][13].any()
    assert min(*result[:6], result[13], *result[-6:]) > 0.8


def test_the_part_beyond_a_post_is_kept(track):
    scene = film([Actor(CAT, 130, lambda t: (20 + 7 * t, 60))], 22, post=(200, 235))
    assert scores(track, scene).min() > 0.8


def test_an_object_that_enters_late(track):
    late = Actor(CAT, 90, lambda t: (432 - 14 * (t - 10), 130))
    result = scores(track, film([Actor(CUP, 80, lambda t: (30 + 4 * t, 20)), late], 24))
    assert min(*result[:10], *result[-8:]) > 0.85


def test_an_object_that_pauses_is_kept_while_it_rests(track):
    pausing = Actor(CUP, 90, lambda t: (60 + 6 * (min(t, 5) + max(t - 14, 0)), 70))
    assert scores(track, film([pausing], 20)).min() > 0.85


def test_each_shot_has_its_own_object(track):
    first = film([WALKING_CUP, Actor(CAT, 90, (290, 100))], 7)
    second = film(
        [Actor(CUP, 90, (120, 76)), Actor(CAT, 90, lambda t: (290 - 4 * t, 100))], 7, backdrop=BRICK
    )
    assert scores(track, (first[0] + second[0], first[1] + second[1])).min() > 0.85


@pytest.mark.parametrize("camera", [still_camera, panning_camera, zooming_camera])
def test_where_nothing_moves_every_mask_is_empty(track, camera):
    frames, _ = film([Actor(CUP, 90, (150, 70)), Actor(CAT, 80, (280, 110))], camera=camera)
    noise = np.random.default_rng(0).integers(-4, 5, (len(frames), *frames[0].shape))
    assert not np.any(track(list((frames + noise).clip(0, 255).astype(np.uint8))))


def test_one_frame_gives_an_empty_mask_and_two_give_the_object(track):
    frames, truth = film([WALKING_CUP], 2)
    assert not np.any(track(frames[:1]))
    assert scores(track, (frames, truth)).min() > 0.85
