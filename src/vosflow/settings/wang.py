"""Wang's pseudo ground truth, hard negatives and adaptation."""

from typing import Annotated, Literal

from pydantic import Field, model_validator
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size
from typing_extensions import Self

from vosflow.settings.shared import CrfSettings
from vosflow.settings.validation import Section
from vosflow.settings.values import (
    Adapts,
    SamSize,
    Share,
)


class PseudoTruthSettings(Section):
    source: Literal["instance", "semantic", "eroded", "dilated", "annotation"]
    overlap: Share
    morphology: Positive
    segmenter: str
    segmenter_size: SamSize
    crf: CrfSettings


class HardNegativeSettings(Section):
    min_score: Share
    history: Count
    search_margin: NonNegative
    min_iou: Share
    max_motion: Share


class Rates(Section):
    one_shot: Positive
    online: Positive


class ViewSettings(Section):
    whole_patches: Size
    close_up_patches: Count
    smallest_patch: Positive
    margin: NonNegative
    relative_margin: NonNegative
    grid: NonNegative


class AdaptationSettings(Section):
    init: Literal["davis", "pascal"]
    online: bool
    hard_negatives: bool
    motion_positives: bool
    hard_negative_weight: Share
    first_frame_weight: Share
    confirm_positives: bool
    reach: NonNegative | None
    negative_distance: NonNegative
    drop_negatives: bool
    erosion: Positive
    one_shot_steps: Count
    steps: Size
    current_steps: Size
    hardest: Annotated[Share, Field(gt=0)]
    rates: dict[Adapts, Rates]
    views: ViewSettings
    head_width: Size
    augmented: Count
    pixels: Size
    averaging: Annotated[Share, Field(lt=1)]
    seed: Count

    @model_validator(mode="after")
    def _current_steps_fit(self) -> Self:
        if self.current_steps > self.steps:
            raise ValueError("current_steps are among the steps, so there cannot be more of them")
        return self
