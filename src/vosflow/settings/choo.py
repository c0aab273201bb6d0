"""Choo's streams, objectness and instances."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, model_validator
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size
from typing_extensions import Self

from vosflow.settings.validation import Section
from vosflow.settings.values import (
    Even,
    Odd,
    RisingShares,
    SamSize,
    Share,
)


class MotionStreamSettings(Section):
    widths: tuple[Even, Even, Even]
    output_width: Size
    kernel: Odd
    grus: Annotated[Literal[0, 1, 3, 5], BeforeValidator(TypeAdapter(int).validate_python)]
    convolution: Literal["2d", "3d"]
    direction: Literal["forward", "independent", "cascaded"]
    stateful: bool


class StreamSettings(Section):
    motion: bool
    appearance: bool
    fusion: Literal["full", "encoder"]
    chunk: Size
    patches: Size
    remove_camera: bool
    motion_stream: MotionStreamSettings

    @model_validator(mode="after")
    def _has_a_stream(self) -> Self:
        if not (self.motion or self.appearance):
            raise ValueError("keep one stream on. For proposals alone, set instances.use to only")
        return self


class StreamTrainingSettings(Section):
    seed: Count
    decoder_rate: NonNegative
    clip_norm: Positive
    soft_j: NonNegative
    lead_in: Count
    zoom: tuple[Positive, Positive]
    degrees: NonNegative
    pasting: Share
    pasted_moving: Share
    pasted_zoom: tuple[Positive, Positive]
    feature_dropout: Annotated[Share, Field(lt=1)]
    validations: Size


class UnionSettings(Section):
    enabled: bool
    gap: NonNegative
    max_parts: Size
    max_count: Size


class ObjectnessSettings(Section):
    trained: bool
    patches: Size
    width: Size
    unions: UnionSettings


class ObjectnessTrainingSettings(Section):
    seed: Count
    stride: Size
    batch: Size
    rate: Positive
    weight_decay: NonNegative
    thresholds: RisingShares
    validations: Size


class KalmanSettings(Section):
    enabled: bool
    min_iou: Share
    patience: Size
    measurement_noise: Annotated[tuple[Positive, ...], Field(min_length=4, max_length=4)]
    process_noise: Annotated[tuple[Positive, ...], Field(min_length=7, max_length=7)]
    initial_error: Annotated[tuple[Positive, ...], Field(min_length=7, max_length=7)]


class CloseUpSettings(Section):
    enabled: bool
    size: SamSize


class InstanceSettings(Section):
    use: Literal["boost", "best", "only", "none"]
    min_iou: Annotated[Share, Field(lt=1)]
    close_up: CloseUpSettings
    kalman: KalmanSettings
