"""What several methods use: flow, proposals, the appearance network, the CRF and budgets."""

from typing import Annotated

from pydantic import Field
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size

from vosflow.settings.validation import Section
from vosflow.settings.values import (
    Adapts,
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


class CrfSettings(Section):
    enabled: bool
    iterations: Size
    bilateral_weight: NonNegative
    theta_alpha: Positive
    theta_beta: Positive
    gaussian_weight: NonNegative
    theta_gamma: Positive
    certainty: Annotated[float, Field(gt=0.5, lt=1)]
    margin: NonNegative
