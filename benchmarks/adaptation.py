"""A frame of Wang's online adaptation, beside the same steps on the whole network.

The annotations stand in for the motion mask, so that every frame has examples to learn from.
"""

from itertools import islice

import numpy as np
from timing import parser_for, seconds_of, show

from vosflow.data.annotated import read_annotated
from vosflow.data.datasets import load_sequences
from vosflow.data.sequence import VideoSequence
from vosflow.models.hub import fetch
from vosflow.pipeline.stages.adaptation import load_method
from vosflow.pipeline.task import Task
from vosflow.pipeline.wiring import Wiring
from vosflow.settings.loading import load_settings

CLIP = "horsejump-low"
FRAMES = 2


def seconds_a_frame(sequence: VideoSequence, budget: str) -> float:
    wiring = Wiring(load_settings({"budget": budget, "adaptation": {"one_shot_steps": 1}}))
    stage = wiring.adaptation(wiring.motion)
    models = {name: fetch(name).path for name in stage.models}
    method = load_method(Task(stage.settings, models, stage.weights.path, threads=None))
    frames, truth = zip(*(read_annotated(sequence, i) for i in range(FRAMES + 1)), strict=True)
    probabilities = method.segment(frames, truth, np.zeros_like(truth), 0, truth[0])
    next(probabilities)
    return seconds_of(lambda: list(islice(probabilities, FRAMES))) / FRAMES


def main() -> None:
    (sequence,) = load_sequences("davis2016", parser_for(__doc__).parse_args().data, "dev", [CLIP])
    whole, head = (seconds_a_frame(sequence, budget) for budget in ("paper", "cpu"))
    rows = [["The whole network", whole, None], ["The head", head, whole / head]]
    show(["What adapts", "s a frame", "Times faster"], rows, f"{FRAMES} frames of {CLIP}.")


if __name__ == "__main__":
    main()
