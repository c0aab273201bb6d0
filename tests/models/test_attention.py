import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import Sam2Model

from vosflow.data import demo
from vosflow.models import attention
from vosflow.models.hub import fetch
from vosflow.models.pretrained import to_batch
from vosflow.models.runtime import Runtime
from vosflow.models.sam import Sam


@pytest.mark.parametrize("scores_in_cache", [1, 100, 700, 10**6])
def test_the_size_of_the_blocks_does_not_change_attention(monkeypatch, scores_in_cache):
    monkeypatch.setattr(attention, "SCORES_IN_CACHE", scores_in_cache)
    torch.manual_seed(0)
    query, key, value = torch.randn(5, 11, 8), torch.randn(5, 23, 8), torch.randn(5, 23, 4)
    expected = scaled_dot_product_attention(query, key, value, scale=0.3)
    torch.testing.assert_close(attention.attend(query, key, value, 0.3), expected)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.05)])
def test_our_sam_encodes_as_that_of_transformers(defaults, dtype, tolerance):
    folder, cpu = fetch(defaults.proposals.segmenter).path, torch.device("cpu")
    frame, _ = next(demo.render(demo.SPLITS["val"][1]))
    with torch.no_grad():
        plain = Sam2Model.from_pretrained(folder).vision_encoder(to_batch([frame], (256, 256), cpu))
    (ours,) = Sam(folder, Runtime(cpu, dtype)).encode([frame], 256)
    expected = plain.fpn_hidden_states[-1]
    assert (ours.coarse - expected).norm() / expected.norm() < tolerance
