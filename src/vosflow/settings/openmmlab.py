"""OpenMMLab's networks."""

from typing import Annotated

from pydantic import Field
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size

from vosflow.settings.validation import Section
from vosflow.settings.values import (
    InputSize,
    Share,
)


class Network(Section):
    config: str
    checkpoint: Annotated[str, Field(pattern=r"\.pth$")]


class DetectorSettings(Network):
    """Gathered from several sections, for the stages that run mmdet."""

    size: tuple[InputSize, InputSize]
    min_score: Share
    max_count: Size
    single_class: bool


class FinetuningSettings(Section):
    seed: Count
    batch: Size
    rate: Positive
    anchor_thresholds: tuple[Share, Share]
    validations: Size


class OpenMmLabSettings(Section):
    flownet: Network
    cascade: Network
    mask_rcnn: Network
    deeplab: Network
    flow_size: InputSize
    detector_size: tuple[InputSize, InputSize]
    single_class_min_score: Share
    finetuning: FinetuningSettings
    decoder_rate: Positive
