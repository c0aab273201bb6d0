"""What several methods use: flow, proposals, the appearance network, the CRF and budgets."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size

from vosflow.settings.validation import Section
from vosflow.settings.values import (
    Adapts,
    Certainty,
    InputSize,
    SamSize,
    Share,
)


class Phase(Section):
    size: InputSize
    chunk: Size
    batch: Size
    steps: Size
    rate: Positive


class Budget(Section):
    views: Size
    steps: Size
    objectness_steps: Size
    detector_steps: Size
    streams: Annotated[tuple[Phase, ...], Field(min_length=1)]
    adapts: Adapts


class FlowSettings(Section):
    size: InputSize


class MotionSettings(Section):
    size: InputSize
    span: Size
    noise: Positive


class ProposalSettings(Section):
    detector: str
    detector_size: InputSize
    segmenter: str
    segmenter_size: SamSize
    min_score: Share
    max_count: Size
    min_motion_iou: Share


class AppearanceSettings(Section):
    encoder: str
    stem: str
    width: Annotated[int, Field(ge=2)]


class TrainingSettings(Section):
    seed: Count
    batch: Size
    rate: Positive
    weight_decay: NonNegative
    crop: InputSize
    zoom: tuple[Positive, Positive]
    patches: Size
    validations: Size


class CrfModel(Section):
    enabled: bool
    iterations: Size
    bilateral_weight: NonNegative
    theta_alpha: Positive
    theta_beta: Positive
    gaussian_weight: NonNegative
    theta_gamma: Positive
    margin: NonNegative


class CrfSettings(CrfModel):
    certainty: Certainty


class Certainties(Section):
    streams_alone: Certainty
    otherwise: Certainty


def _for_every_mask(value: object) -> object:
    return value if isinstance(value, Mapping) else dict.fromkeys(Certainties.model_fields, value)


class FinalCrfSettings(CrfModel):
    """The CRF that ends a method. How far it may overrule a mask depends on what drew the edge."""

    certainty: Annotated[Certainties, BeforeValidator(_for_every_mask)]

    def for_mask(self, *, of_streams_alone: bool) -> CrfSettings:
        certainty = self.certainty.streams_alone if of_streams_alone else self.certainty.otherwise
        return CrfSettings(**self.model_dump(exclude={"certainty"}), certainty=certainty)
