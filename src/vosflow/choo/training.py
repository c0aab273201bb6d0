"""Training the two streams jointly."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from vosflow.choo.clips import Clip, draw
from vosflow.choo.motion_stream import AT_REST
from vosflow.choo.two_streams import StreamInputs, TwoStreams, join, normalise, run_in_chunks
from vosflow.models.runtime import Runtime
from vosflow.models.segmentation import region_score, segmentation_loss
from vosflow.models.training import Course, Trained, fit
from vosflow.settings.choo import StreamTrainingSettings
from vosflow.settings.shared import Phase


def fit_streams(
    network: TwoStreams,
    train: Sequence[Clip],
    dev: Sequence[Clip],
    phase: Phase,
    settings: StreamTrainingSettings,
    runtime: Runtime,
    checkpoint: Path,
) -> Trained:
    # Evaluation mode throughout. It reaches only the decoder, whose batch norm would be misled by
    # a batch of near-identical frames.
    network.eval().to(runtime.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    has_motion = network.settings.motion

    def loss(rng: np.random.Generator) -> Tensor:
        lead_in = int(rng.integers(settings.lead_in + 1))
        examples = [
            draw(train, lead_in, phase.chunk, settings, rng, has_motion, runtime.device)
            for _ in range(phase.batch)
        ]
        clip = Clip(*map(_interleave, zip(*(example.chunk for example in examples), strict=True)))
        earlier = normalise(_interleave([example.lead_in for example in examples]))
        earlier = earlier.to(runtime.dtype, memory_format=torch.channels_last)
        inputs, target = join([clip.inputs], runtime), clip.target
        # Apart, because autocast would reuse weights that it had cast without a gradient.
        with runtime.autocast():
            states = network.motion.states_after(earlier, phase.batch) if has_motion else AT_REST
        with runtime.autocast():
            outputs, _ = network(inputs, states, phase.batch)
        return torch.stack(
            [segmentation_loss(o.float(), target, settings.soft_j) for o in outputs.values()]
        ).sum()

    pretrained = set(network.decoder.parameters()) if network.decoder else set()
    groups = [
        {
            "params": [p for p in network.parameters() if (p in pretrained) == is_pretrained],
            "lr": lr,
        }
        for is_pretrained, lr in ((False, phase.rate), (True, phase.rate * settings.decoder_rate))
    ]
    course = Course(phase.steps, settings.seed, settings.validations, settings.clip_norm)
    optimiser = torch.optim.Adam(groups, fused=True)
    return fit(network, optimiser, loss, lambda: score(network, dev, runtime), course, checkpoint)


def score(network: TwoStreams, sequences: Sequence[Clip], runtime: Runtime) -> dict[str, float]:
    """Each output's J, on the network's own grid."""
    by_sequence = defaultdict(list)
    for sequence in sequences:
        frames, by_frame = sequence.frames(), defaultdict(list)
        inputs: list[StreamInputs] = [frame.inputs for frame in frames]
        outputs = run_in_chunks(network, inputs, network.settings.chunk, runtime)
        for frame, logits in zip(frames, outputs, strict=True):
            for name, maps in logits.items():
                by_frame[name].append(region_score(maps, frame.target))
        for name, values in by_frame.items():
            by_sequence[name].append(fmean(values))
    return {name: fmean(values) for name, values in by_sequence.items()}


def _interleave(clips: Sequence[Tensor]) -> Tensor:
    """(time, …) maps of several clips to (time × batch, …)."""
    return torch.stack(list(clips), dim=1).flatten(0, 1)
