import numpy as np
import pytest

from vosflow.wang.sampling import ShuffledPixels


def drawn(mask, count, seed):
    return list(zip(*ShuffledPixels(mask).draw(count, np.random.default_rng(seed)), strict=True))


@pytest.mark.parametrize("seed", range(10))
def test_a_mask_that_changes_by_a_few_pixels_keeps_its_other_samples(seed):
    rng = np.random.default_rng(seed)
    mask = rng.random((120, 200)) < rng.uniform(0.1, 1)
    changed = mask.copy()
    changed.flat[rng.choice(mask.size, 5, replace=False)] ^= True
    assert len(set(drawn(mask, 500, seed)) & set(drawn(changed, 500, seed))) >= 495


@pytest.mark.parametrize("seed", range(10))
def test_every_pixel_of_the_mask_is_drawn_before_any_is_repeated(seed):
    mask = np.random.default_rng(seed).random((9, 14)) < 0.3
    pixels = list(zip(*np.nonzero(mask), strict=True))
    assert sorted(drawn(mask, 2 * len(pixels), seed)) == sorted(2 * pixels)
    assert sorted(drawn(mask, len(pixels), seed)) == pixels


def test_draws_spread_evenly_over_the_mask():
    pixels, rng = ShuffledPixels(np.ones((120, 200), bool)), np.random.default_rng(0)
    rows, columns = np.hstack([pixels.draw(200, rng) for _ in range(100)])
    counts, *_ = np.histogram2d(rows, columns, bins=4)
    assert counts == pytest.approx(np.full((4, 4), 20_000 / 16), rel=0.15)
