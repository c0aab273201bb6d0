"""The network that adapts: the appearance network, with a small head for this video's object."""

import copy
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import grid_sample

from vosflow.arrays import Frame, Heatmap, Mask
from vosflow.geometry import bounding_box, pixel_scale, window
from vosflow.models.appearance import Decoder, upsample
from vosflow.models.encoder import Encoder
from vosflow.settings.values import Adapts
from vosflow.settings.wang import ViewSettings


class Maps(NamedTuple):
    decoded: Tensor
    context: Tensor


@dataclass
class View:
    """A part of a frame, and the number of patches that the encoder spends on it."""

    image: Frame
    region: tuple[slice, slice]
    patches: int
    frozen_maps: Maps | None = None


def look_at(frame: Frame, expected: Mask, settings: ViewSettings) -> list[View]:
    """The whole frame, then a close-up of where the object is expected.

    A small object covers only a few of the whole frame's patches, too few for an outline.
    """
    views = [View(frame, (slice(None), slice(None)), settings.whole_patches)]
    if settings.close_up_patches and expected.any():
        box, scale = bounding_box(expected), pixel_scale(frame.shape)
        margin = settings.margin * scale + settings.relative_margin * (box[2:] - box[:2]).mean()
        step = max(1, round(settings.grid * scale))
        rows, columns = window(box, margin, frame.shape)
        region = _on_grid(rows, step), _on_grid(columns, step)
        image = frame[region]
        finest = image.shape[0] * image.shape[1] / (settings.smallest_patch * scale) ** 2
        views.append(View(image, region, min(settings.close_up_patches, round(finest))))
    return views


def _on_grid(span: slice, step: int) -> slice:
    """A window that moved with each pixel of the mask would shift every one of its features."""
    return slice(span.start // step * step, math.ceil(span.stop / step) * step)


class Head(nn.Module):
    """The generic classifier plus a correction, which starts at zero.

    The decoder keeps only what makes anything an object. To tell one object from another, the
    correction reads the encoder's context as well.
    """

    def __init__(self, classifier: nn.Conv2d, context_channels: int, width: int) -> None:
        super().__init__()
        self.classifier = copy.deepcopy(classifier)
        self.from_decoded = nn.Conv2d(classifier.in_channels, width, 1)
        self.from_context = nn.Conv2d(context_channels, width, 1, bias=False)
        self.correction = nn.Conv2d(width, 1, 1, bias=False)
        nn.init.zeros_(self.correction.weight)

    def forward(self, maps: Maps, points: Tensor | None = None) -> Tensor:
        """Logits on the decoder's grid, or at (1, 1, n, 2) points given as `grid_sample` wants."""
        # Projecting commutes with interpolation, and is far cheaper on the coarse grid.
        decoded, context = maps.decoded, self.from_context(maps.context)
        if points is None:
            context = upsample(context, decoded.shape[2:])
        else:
            decoded, context = (
                grid_sample(m, points, padding_mode="border", align_corners=False)
                for m in (decoded, context)
            )
        hidden = (self.from_decoded(decoded) + context).relu()
        return self.classifier(decoded) + self.correction(hidden)


class AdaptiveNetwork(nn.Module):
    """Starts from the generic network, which it leaves unchanged for the next sequence."""

    def __init__(self, encoder: Encoder, decoder: Decoder, adapts: Adapts, head_width: int) -> None:
        super().__init__()
        self.adapts, self.device = adapts, encoder.runtime.device
        if adapts == "network":
            encoder, decoder = copy.deepcopy((encoder, decoder))
        self.encoder, self.decoder = encoder, decoder
        self.head = Head(decoder.classifier, encoder.channels[1], head_width).to(self.device)
        # Evaluation mode throughout: one frame is too little for batch norm's statistics.
        self.eval().adapting.requires_grad_(True)

    @property
    def adapting(self) -> nn.Module:
        return self if self.adapts == "network" else self.head

    @torch.no_grad()
    def snapshot(self) -> "AdaptiveNetwork":
        """A copy that later steps do not change. It shares the frozen parts."""
        frozen = (self.encoder, self.decoder) if self.adapts == "head" else ()
        return copy.deepcopy(self, {id(part): part for part in frozen})

    def logits_at(self, view: View, rows: Tensor, columns: Tensor) -> Tensor:
        """Logits at these pixels of the view's image."""
        height, width = view.image.shape[:2]
        points = torch.stack([(columns + 0.5) / width, (rows + 0.5) / height], dim=-1) * 2 - 1
        return self.head(self._maps(view), points[None, None].to(self.device)).flatten()

    @torch.no_grad()
    def predict(self, views: list[View]) -> Heatmap:
        """The foreground's probability, each pixel's from the closest view that shows it."""
        probability = np.empty(views[0].image.shape[:2], np.float32)
        for view in views:
            logits = upsample(self.head(self._maps(view)), view.image.shape[:2])
            probability[view.region] = logits[0, 0].sigmoid().cpu().numpy()
        return probability

    def _maps(self, view: View) -> Maps:
        if view.frozen_maps:
            return view.frozen_maps
        with torch.set_grad_enabled(self.adapts == "network" and torch.is_grad_enabled()):
            features = self.encoder([view.image], view.patches)
            maps = Maps(self.decoder(features), features.context)
        if self.adapts == "head":
            view.frozen_maps = maps
        return maps
