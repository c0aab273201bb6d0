import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import linear

from vosflow.data import demo
from vosflow.metrics.region import region_similarity
from vosflow.models.hub import fetch
from vosflow.models.int8 import Int8Linear, is_quantised
from vosflow.models.runtime import Runtime
from vosflow.models.sam_memory import RememberingSam

pytestmark = pytest.mark.skipif(
    not torch.backends.cpu.get_cpu_capability().startswith("AVX"), reason="needs an x86 CPU"
)


@given(seed=st.integers(0, 99), spread=st.sampled_from([1e-4, 1, 1e4]), offset=st.integers(-10, 10))
def test_the_error_is_small_for_inputs_of_any_range(seed, spread, offset):
    torch.manual_seed(seed)
    weight, bias = torch.randn(24, 64), spread * torch.randn(24)
    inputs = spread * (torch.randn(5, 3, 64).transpose(0, 1) + offset)
    expected = linear(inputs, weight, bias)
    assert (Int8Linear(weight, bias)(inputs) - expected).norm() / expected.norm() < 0.03


@pytest.mark.parametrize("value", [-3.0, 0.0, 3.0])
def test_the_largest_inputs_and_weights_do_not_overflow(value):
    weight, inputs = (
        torch.tensor([[1.0], [-1.0], [0.0]]).repeat(1, 512),
        torch.full((4, 512), value),
    )
    expected = linear(inputs, weight)
    torch.testing.assert_close(Int8Linear(weight, None)(inputs), expected, atol=0, rtol=0.005)


def test_sam_finds_the_same_object_in_int8(defaults):
    folder, cpu = fetch(defaults.proposals.segmenter).path, torch.device("cpu")
    (first, mask), _, (later, _), *_ = demo.render(demo.SPLITS["val"][1])
    found = []
    for int8 in (False, True):
        sam = RememberingSam(folder, Runtime(cpu, torch.float32), int8)
        assert is_quantised(sam.model) == int8
        seed, image = sam.encode([first, later], 448)
        guesses = sam.find(image, sam.remember_mask(seed, mask.astype("float32")), [], kept=0)
        found.append(max(guesses, key=lambda guess: guess.quality).logits > 0)
    assert found[0].any()
    assert region_similarity(*found) > 0.97
