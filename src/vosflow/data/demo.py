"""A small synthetic data set in the DAVIS 2016 layout, made with no download.

In each scene an object moves, the camera pans, and a copy of the object lies still on the
background, so that only motion tells the two apart. The photographs ship with scikit-image:

    coffee              Rachel Michetti, CC0
    chelsea             Stefan van der Walt, CC0
    astronaut, hubble   NASA, public domain
    brick, gravel       CC0Textures, CC0
    grass               linolafett, CC0
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from PIL import Image, ImageDraw, ImageOps
from skimage import data, measure

from vosflow.arrays import Frame, Mask
from vosflow.data.davis import LISTS_2016, SEQUENCE_INFO, SYNTHETIC_LABEL
from vosflow.files import atomic

Point = tuple[int, int]
"""x and y, in pixels."""


@dataclass(frozen=True)
class Cutout:
    photograph: Callable[[], Frame]
    outline: str
    """Points on the photograph, as in an SVG polygon. They steer a smooth closed curve."""

    def image(self, height: int) -> Image.Image:
        """RGBA. Every pixel is opaque or clear, which is what makes the masks exact."""
        points = np.array([point.split(",") for point in self.outline.split()], dtype=float)
        curve = np.vstack([points, points[:1]])
        for _ in range(3):
            curve = measure.subdivide_polygon(curve)
        photograph = Image.fromarray(self.photograph())
        stencil = Image.new("L", photograph.size)
        ImageDraw.Draw(stencil).polygon(curve.ravel().tolist(), fill=255)
        box = stencil.getbbox()
        size = round(height * stencil.crop(box).width / stencil.crop(box).height), height
        cutout = photograph.resize(size, Image.Resampling.LANCZOS, box)
        cutout.putalpha(stencil.resize(size, Image.Resampling.NEAREST, box))
        return cutout


@dataclass(frozen=True)
class Backdrop:
    photograph: Callable[[], Frame]
    shadow: str
    light: str
    """The textures are grey, so they are tinted from `shadow` to `light`."""

    def image(self, size: Point) -> Image.Image:
        grey = ImageOps.fit(Image.fromarray(self.photograph()).convert("L"), size)
        return ImageOps.colorize(grey, self.shadow, self.light)


@dataclass(frozen=True)
class Scene:
    """Positions are top left corners in the first frame. Speeds are in pixels a frame."""

    name: str
    cutout: Cutout
    backdrop: Backdrop
    height: int
    start: Point
    lookalike: Point
    velocity: Point
    """The object's, against the background."""
    pan: Point
    """The camera's."""
    length: int = 8
    size: Point = (432, 240)


CUP = Cutout(
    data.coffee,
    "290,15 345,24 390,55 410,100 408,150 388,205 362,243 325,275 285,287 255,283 236,306 208,310"
    " 192,290 197,258 208,234 186,205 175,160 171,105 190,58 235,24",
)
CAT = Cutout(
    data.chelsea,
    "42,0 44,0 200,0 398,0 398,2 380,40 355,72 367,115 360,165 330,205 305,250 285,285 245,294"
    " 185,270 120,235 65,190 38,135 32,80 40,35",
)
ASTRONAUT = Cutout(
    data.astronaut,
    "225,14 270,22 298,55 300,100 272,135 256,175 285,195 305,240 335,262 357,305 358,350 315,372"
    " 285,415 276,480 274,511 200,511 110,511 55,490 20,450 24,380 26,310 50,258 110,210 118,175"
    " 150,150 186,147 178,122 155,105 153,60 185,32",
)
SHUTTLE = Cutout(
    data.astronaut,
    "416,0 432,10 437,50 446,38 455,62 455,150 457,235 440,248 420,246 400,258 372,268 376,228"
    " 354,224 358,205 382,175 382,70 390,42 397,52 401,12",
)
SAUCER = Cutout(
    data.coffee,
    "290,15 350,25 394,62 418,108 460,150 483,220 462,300 395,365 290,392 180,368 102,305 73,220"
    " 95,140 150,90 180,72 195,52 235,24",
)
HELMET = Cutout(
    data.astronaut,
    "400,342 460,358 497,410 504,470 490,511 400,511 290,511 277,470 290,405 335,358",
)

GRASS = Backdrop(data.grass, "#12300f", "#b5d98a")
GRAVEL = Backdrop(data.gravel, "#1d2530", "#d5dde6")
SAND = Backdrop(data.gravel, "#4a3a22", "#f3e4c0")
BRICK = Backdrop(data.brick, "#0c1c38", "#e8f0f8")
SKY = Backdrop(data.hubble_deep_field, "#141c48", "#ffffff")

SPLITS = {
    "train": (
        Scene("dev-pan", CAT, BRICK, 92, (230, 116), (90, 40), velocity=(5, -2), pan=(3, 0)),
        Scene("helmet-sand", HELMET, SAND, 72, (120, 30), (250, 110), (-3, 4), (-2, 1)),
        Scene("saucer-gravel", SAUCER, GRAVEL, 110, (60, 100), (240, 40), (4, -3), (1, -2)),
        Scene("shuttle-grass", SHUTTLE, GRASS, 150, (260, 70), (140, 30), (1, -5), (2, -1)),
    ),
    "val": (
        Scene("astronaut-sky", ASTRONAUT, SKY, 150, (130, 66), (260, 40), (-5, -1), (-2, 0), 12),
        Scene("cup-grass", CUP, GRASS, 112, (214, 66), (98, 60), (5, 2), (2, 1), 12),
    ),
}


def render(scene: Scene) -> Iterator[tuple[Frame, Mask]]:
    """Yield each frame with the mask of the moving object."""
    cutout = scene.cutout.image(scene.height)
    pan, size = np.array(scene.pan), np.array(scene.size)
    travel = pan * (scene.length - 1)
    first_view = np.maximum(-travel, 0)
    world = scene.backdrop.image(tuple(size + abs(travel)))
    world.paste(cutout, tuple(first_view + scene.lookalike), cutout)
    for time in range(scene.length):
        view = first_view + time * pan
        position = tuple(scene.start + time * (scene.velocity - pan))
        box = tuple(np.append(view, view + size).tolist())
        frame, mask = world.crop(box), Image.new("1", scene.size)
        frame.paste(cutout, position, cutout)
        mask.paste(1, position, cutout)
        yield np.array(frame), np.array(mask)


def generate(folder: Path, splits: Mapping[str, Sequence[Scene]] = SPLITS) -> None:
    """Write the scenes to `folder`/DAVIS, in place of whatever is there."""
    with atomic(folder / "DAVIS") as root:
        lists = root / LISTS_2016
        lists.mkdir(parents=True)
        for split, scenes in splits.items():
            lines = [line for scene in scenes for line in _write_scene(scene, root)]
            (lists / f"{split}.txt").write_text("".join(lines), encoding="utf-8")
        sequences = [
            {"name": scene.name, "num_frames": scene.length, "eval_t": True}
            for scenes in splits.values()
            for scene in scenes
        ]
        (root / SEQUENCE_INFO).write_text(yaml.safe_dump({"sequences": sequences}))
        (root / SYNTHETIC_LABEL).write_text("This is vosflow's synthetic demo set, not DAVIS.\n")


def _write_scene(scene: Scene, root: Path) -> list[str]:
    """Write frames and masks, and return their lines for the split's list."""
    frames, masks = f"JPEGImages/480p/{scene.name}", f"Annotations/480p/{scene.name}"
    (root / frames).mkdir(parents=True)
    (root / masks).mkdir(parents=True)
    lines = []
    for time, (frame, mask) in enumerate(render(scene)):
        frame_file, mask_file = f"{frames}/{time:05d}.jpg", f"{masks}/{time:05d}.png"
        Image.fromarray(frame).save(root / frame_file, quality=95, subsampling="4:4:4")
        Image.fromarray(mask).convert("L").save(root / mask_file)
        lines.append(f"/{frame_file} /{mask_file}\n")
    return lines
