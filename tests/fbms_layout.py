"""Sequences in FBMS's layout, for tests."""

import numpy as np
from PIL import Image


def write_sequence(folder, frames, masks, colour=False):
    """`masks` has grey levels or booleans, by frame index."""
    name, truth = folder.name, folder / "GroundTruth"
    truth.mkdir(parents=True)
    stems = [f"{name}{number}" for number in range(9, 9 + len(frames))]
    for stem, frame in zip(stems, frames, strict=True):
        Image.fromarray(frame).save(folder / f"{stem}.jpg", quality=95)
    (folder / f"{name}.bmf").write_text(f"{len(stems)} 1\n" + "".join(f"{s}.ppm\n" for s in stems))
    text = f"Total number of labeled frames for this shot:\n{len(masks)}\n"
    for index, mask in masks.items():
        file = f"{stems[index]}_gt.ppm" if colour else f"{stems[index]}.pgm"
        pixels = 255 * mask if mask.dtype == bool else mask
        if colour:
            pixels = np.where(mask[..., None], (255, 255, 0), 255)
            Image.new("L", mask.shape[::-1], 255).save(truth / f"{stems[index]}_gt.pgm")
        Image.fromarray(pixels.astype(np.uint8)).save(truth / file)
        text += (
            f"Frame number:\n{index}\nFile name:\n{file}\nInput file name:\n{stems[index]}.ppm\n"
        )
    (truth / f"{name}Def.dat").write_text(text)
