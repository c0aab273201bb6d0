"""Draw the README's picture: `track` at its defaults on the demo set. Run it from the checkout."""

import numpy as np
from PIL import Image

import vosflow
from vosflow.data import demo
from vosflow.overlay import PINK, WHITE, outline, tint


def strip(scene: demo.Scene) -> np.ndarray:
    frames = [frame for frame, _ in demo.render(scene)]
    masks = vosflow.segment(frames)
    drawn = [outline(tint(f, m, PINK), m, WHITE) for f, m in zip(frames, masks, strict=True)]
    return np.hstack([drawn[0], drawn[len(drawn) // 2], drawn[-1]])


Image.fromarray(np.vstack([strip(scene) for scene in demo.SPLITS["val"]])).save("docs/track.jpg")
