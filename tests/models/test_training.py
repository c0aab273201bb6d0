import os

import pytest
import torch

from vosflow.errors import VosflowError
from vosflow.models.appearance import SmallDecoder, upsample
from vosflow.models.segmentation import Sample, fit_decoder, segmentation_loss

STEPS = 60


class Killed(Exception):
    pass


class DiesAfter(list):
    def __init__(self, samples, reads):
        super().__init__(samples)
        self.reads = reads

    def __getitem__(self, index):
        self.reads -= 1
        if self.reads < 0:
            raise Killed
        return super().__getitem__(index)


@pytest.fixture
def samples():
    """The foreground is where the first channel of the context is positive."""
    torch.manual_seed(0)
    contexts = torch.randn(12, 1, 1, 4, 4).expand(-1, -1, 6, -1, -1)
    return [
        Sample(torch.randn(1, 3, 16, 16), context, (upsample(context[:, :1], (32, 32)) > 0).float())
        for context in contexts
    ]


@pytest.fixture
def train(defaults, samples):
    def run(checkpoint, train_samples=samples[:9]):
        torch.manual_seed(0)
        settings = defaults.training.model_copy(update={"rate": 0.03})
        return fit_decoder(
            SmallDecoder(3, 6, 8), train_samples, samples[9:], STEPS, settings, checkpoint
        )

    return run


def test_the_loss_by_hand():
    # Every probability is 1/2: the intersection is 1 and the union 3, each smoothed by 1.
    loss = segmentation_loss(torch.zeros(1, 1, 2, 2), torch.tensor([[[[1.0, 1], [0, 0]]]]))
    assert loss.item() == pytest.approx(0.693147 + 1 - 2 / 4)


def test_a_resumed_training_learns_and_equals_an_unbroken_one(train, samples, tmp_path):
    unbroken = train(tmp_path / "unbroken")
    assert unbroken.history.dev_j(unbroken.history.best_step) > 0.7
    with pytest.raises(Killed):
        train(tmp_path / "broken", DiesAfter(samples[:9], reads=4 * 21))
    # Enough reads for the steps after the checkpoint at 18, and not for a fresh start.
    resumed = train(tmp_path / "broken", DiesAfter(samples[:9], reads=4 * (STEPS - 18)))
    assert resumed.history == unbroken.history
    torch.testing.assert_close(resumed.weights, unbroken.weights, rtol=0, atol=0)


def test_a_truncated_checkpoint_is_trained_again(train, tmp_path):
    whole = train(tmp_path / "checkpoint")
    os.truncate(tmp_path / "checkpoint", 5000)
    assert train(tmp_path / "checkpoint").history == whole.history


def test_a_nan_loss_stops_the_training(train, samples, tmp_path):
    poisoned = [sample._replace(detail=sample.detail * torch.nan) for sample in samples]
    with pytest.raises(VosflowError, match="NaN at step 1"):
        train(tmp_path / "checkpoint", poisoned)
