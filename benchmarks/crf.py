"""Our CRF beside pydensecrf on whole frames, with the same settings. Each uses one core.

The input is two frames of each DAVIS train sequence, with its annotation blurred.
"""

from statistics import fmean

import cv2
import numpy as np
from pydensecrf.densecrf import DenseCRF2D
from threadpoolctl import threadpool_limits
from timing import parser_for, seconds_of, show

from vosflow.arrays import Frame, Heatmap, Mask
from vosflow.data.annotated import read_annotated
from vosflow.data.datasets import load_sequences
from vosflow.geometry import fit, resize
from vosflow.metrics.region import region_similarity
from vosflow.models.crf import refine
from vosflow.settings.loading import load_settings
from vosflow.settings.shared import CrfSettings


def on_whole_frame(frame: Frame, probability: Heatmap, settings: CrfSettings) -> Mask:
    foreground = probability.clip(1 - settings.certainty, settings.certainty)
    crf = DenseCRF2D(*probability.shape[::-1], 2)
    crf.setUnaryEnergy(-np.log(np.stack([1 - foreground, foreground])).reshape(2, -1))
    crf.addPairwiseGaussian(settings.theta_gamma, settings.gaussian_weight)
    crf.addPairwiseBilateral(
        settings.theta_alpha, settings.theta_beta, frame, settings.bilateral_weight
    )
    return np.argmax(crf.inference(settings.iterations), axis=0).reshape(probability.shape) == 1


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    settings = load_settings().crf.for_mask(of_streams_alone=False)
    cv2.setNumThreads(1)
    threadpool_limits(1)
    inputs = []
    for sequence in load_sequences("davis2016", data, "train", ()):
        for third in (1, 2):
            frame, truth = read_annotated(sequence, third * len(sequence.frames) // 3)
            coarse = resize(truth.astype(np.float32), fit(truth.shape, 107))
            inputs.append((frame, resize(coarse, truth.shape), settings))

    theirs: list[Mask] = []
    ours: list[Mask] = []
    baseline = seconds_of(lambda: theirs.extend(on_whole_frame(*each) for each in inputs))
    seconds = seconds_of(lambda: ours.extend(refine(*each) for each in inputs))
    agreement = f"{100 * fmean(map(region_similarity, ours, theirs, strict=False)):.2f}%"
    rows = [
        ["pydensecrf on whole frames", baseline / len(inputs), None, None],
        ["vosflow", seconds / len(inputs), baseline / seconds, agreement],
    ]
    show(["", "s a frame", "Times faster", "Mean IoU"], rows, f"{len(inputs)} frames.")


if __name__ == "__main__":
    main()
