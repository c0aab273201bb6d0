"""How `track` selects and follows."""

from typing import Annotated

from pydantic import Field
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size

from vosflow.choices import Quality
from vosflow.settings.validation import Section
from vosflow.settings.values import (
    SamSize,
    Share,
)


class SelectionSettings(Section):
    overlap: Share
    part_overlap: Share
    gap: NonNegative
    min_restlessness: Positive
    part_restlessness: NonNegative
    completion: Share
    doubtful_objectness: Share
    max_contours: Size
    min_motion_iou: Share
    min_evidence: Share
    min_area: Share
    doubtful_evidence: Share
    companion_evidence: Share
    companion_pace: NonNegative
    companion_presence: Share
    steady_evidence: Share
    steady_speed: NonNegative
    steady_presence: Share


class ConsensusSettings(Section):
    size: SamSize
    keep: Share
    add: Share
    smallest: Share
    thinnest: NonNegative
    min_agreement: Share


class WindowSettings(Section):
    margin: NonNegative
    relative_margin: NonNegative
    smallest: Positive
    max_stretch: Annotated[float, Field(ge=1)]
    shrink: Share


class FollowingSettings(Section):
    min_quality: Share
    patience: Count
    overlaps: Count
    window: WindowSettings
    threshold: float
    steadiness: NonNegative


class CutSettings(Section):
    min_change: Share
    min_ratio: Positive


class Effort(Section):
    keyframe_gap: Size
    fewest_keyframes: Size
    witnesses: Count
    seed_size: SamSize
    sizes: Annotated[tuple[SamSize, ...], Field(min_length=1)]
    detail: Positive
    stride: Size
    min_agreement: Share
    memories: Annotated[Count, Field(le=6)]
    int8: bool


class TrackSettings(Section):
    quality: Quality
    qualities: dict[Quality, Effort]
    cuts: CutSettings
    selection: SelectionSettings
    consensus: ConsensusSettings
    following: FollowingSettings

    @property
    def effort(self) -> Effort:
        return self.qualities[self.quality]
