import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import Sam2Model, Sam2VideoModel

from vosflow.data import demo
from vosflow.models import attention
from vosflow.models.hub import fetch
from vosflow.models.pretrained import to_batch
from vosflow.models.rotary import streamline_memory_attention
from vosflow.models.runtime import Runtime
from vosflow.models.sam import Sam


@pytest.mark.parametrize("scores_in_cache", [1, 100, 700, 10**6])
def test_the_size_of_the_blocks_does_not_change_attention(monkeypatch, scores_in_cache):
    monkeypatch.setattr(attention, "SCORES_IN_CACHE", scores_in_cache)
    torch.manual_seed(0)
    query, key, value = torch.randn(5, 11, 8), torch.randn(5, 23, 8), torch.randn(5, 23, 4)
    expected = scaled_dot_product_attention(query, key, value, scale=0.3)
    torch.testing.assert_close(attention.attend(query, key, value, 0.3), expected)


@pytest.mark.parametrize(
    ("dtype", "tolerance"),
    [(torch.float32, 1e-4), pytest.param(torch.bfloat16, 0.05, marks=pytest.mark.bfloat16)],
)
def test_our_sam_encodes_as_that_of_transformers(defaults, dtype, tolerance):
    folder, cpu = fetch(defaults.proposals.segmenter).path, torch.device("cpu")
    frame, _ = next(demo.render(demo.SPLITS["val"][1]))
    plain = Sam2Model.from_pretrained(folder).requires_grad_(False)
    fine, middle, coarse = plain.vision_encoder(
        to_batch([frame], (256, 256), cpu)
    ).fpn_hidden_states
    levels = plain.mask_decoder.conv_s0(fine), plain.mask_decoder.conv_s1(middle), coarse
    (ours,) = Sam(folder, Runtime(cpu, dtype)).encode([frame], 256)
    for level, expected in zip(ours, levels, strict=False):
        assert (level - expected).norm() / expected.norm() < tolerance


def test_our_memory_attention_is_that_of_transformers(defaults):
    folder = fetch(defaults.proposals.segmenter).path
    attention = Sam2VideoModel.from_pretrained(folder).memory_attention.requires_grad_(False)
    attention.position_ids = torch.cartesian_prod(torch.arange(5), torch.arange(5))
    torch.manual_seed(0)
    image, memories = torch.randn(2, 25, 1, 256), torch.randn(2, 2 * 25 + 8, 1, 64)
    arguments = image[0], memories[0], image[1], memories[1], 8
    expected = attention(*arguments)
    streamline_memory_attention(attention)
    torch.testing.assert_close(attention(*arguments), expected, atol=1e-3, rtol=1e-3)
