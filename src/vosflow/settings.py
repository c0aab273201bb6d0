"""The types and limits of every setting. Their defaults and meanings are in config.yaml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator
from pydantic import NonNegativeFloat as NonNegative
from pydantic import NonNegativeInt as Count
from pydantic import PositiveFloat as Positive
from pydantic import PositiveInt as Size
from typing_extensions import Self

from vosflow.choices import Method, Quality
from vosflow.data.datasets import Dataset
from vosflow.setting_types import (
    BudgetName,
    Download,
    Even,
    Folder,
    InputSize,
    Models,
    Name,
    Names,
    Odd,
    ResultsFolder,
    RisingShares,
    Role,
    Roles,
    SamSize,
    Scope,
    Seeds,
    Share,
    Split,
    WeightsByPart,
)
from vosflow.validation import Section, merge, read_yaml, validate

DEFAULTS = Path(__file__).with_name("config.yaml")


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
    adapts: Scope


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


class MotionStreamSettings(Section):
    widths: tuple[Even, Even, Even]
    output_width: Size
    kernel: Odd
    grus: Annotated[Literal[0, 1, 3, 5], BeforeValidator(int)]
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
    rates: dict[Scope, Rates]
    views: ViewSettings
    head_width: Size
    augmented: Count
    pixels: Size
    seed: Count

    @model_validator(mode="after")
    def _current_steps_fit(self) -> Self:
        if self.current_steps > self.steps:
            raise ValueError("current_steps are among the steps, so there cannot be more of them")
        return self


class SelectionSettings(Section):
    overlap: Share
    part_overlap: Share
    gap: NonNegative
    min_restlessness: Positive
    part_restlessness: NonNegative
    completion: Share
    doubtful_objectness: Share
    min_motion_iou: Share
    min_evidence: Share
    min_area: Share
    doubtful_evidence: Share
    companion_evidence: Share
    companion_presence: Share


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
    seed_size: SamSize
    sizes: Annotated[tuple[SamSize, ...], Field(min_length=1)]
    detail: Positive
    stride: Size
    min_agreement: Share
    memories: Annotated[Count, Field(le=6)]


class TrackSettings(Section):
    quality: Quality
    qualities: dict[Quality, Effort]
    cuts: CutSettings
    selection: SelectionSettings
    following: FollowingSettings

    @property
    def effort(self) -> Effort:
        return self.qualities[self.quality]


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


class ClusterSettings(Section):
    account: str | None
    partition: str | None
    gpus: bool
    gpu_partition: str | None
    gpu_model: str | None
    cpus: Size


class FootageSettings(Section):
    size: InputSize
    min_side: Size
    max_side: Size
    max_frames: Size


class RunSettings(Section):
    """What all the rows of a table share."""

    dataset: Dataset
    data: Folder | None
    split: Split | None
    results: ResultsFolder
    name: Name | None
    rows: Names | None
    baseline: Name | None
    seeds: Seeds | None
    masks: Names | None
    experiments: Folder
    device: Literal["auto", "cpu", "cuda"]
    shards: Size
    ignore_code_changes: bool
    environments: Folder | None
    cluster: ClusterSettings
    footage: FootageSettings
    downloads: dict[Download, str]
    dev_sequences: dict[Dataset, tuple[str, ...]]
    fbms_thresholds: dict[str, Share]


class MethodSettings(Section):
    """What a row may override."""

    method: Method
    models: Models
    roles: Roles
    weights: WeightsByPart
    budget: BudgetName
    budgets: dict[BudgetName, Budget]
    flow: FlowSettings
    motion: MotionSettings
    proposals: ProposalSettings
    appearance: AppearanceSettings
    training: TrainingSettings
    streams: StreamSettings
    stream_training: StreamTrainingSettings
    objectness: ObjectnessSettings
    objectness_training: ObjectnessTrainingSettings
    instances: InstanceSettings
    pseudo_truth: PseudoTruthSettings
    hard_negatives: HardNegativeSettings
    adaptation: AdaptationSettings
    crf: CrfSettings
    track: TrackSettings
    openmmlab: OpenMmLabSettings

    def model_for(self, role: Role) -> str:
        return self.roles.get(role, self.models)

    def is_openmmlab(self, role: Role) -> bool:
        return self.model_for(role) == "openmmlab"

    @property
    def models_in_words(self) -> str:
        others = [f"{role}:{kind}" for role, kind in self.roles.items() if kind != self.models]
        return ",".join([self.models, *others])

    @property
    def chosen_budget(self) -> Budget:
        return self.budgets[self.budget]

    @property
    def weights_in_words(self) -> str:
        if len(choices := set(self.weights.values())) == 1:
            return choices.pop()
        return ",".join(f"{part}:{choice}" for part, choice in self.weights.items())


class Settings(MethodSettings, RunSettings):
    by_dataset: dict[Dataset, dict[str, Any]]

    def overridden(self, overrides: Mapping[str, Any], origin: str) -> MethodSettings:
        shared = self.model_dump(include=set(MethodSettings.model_fields))
        return validate(MethodSettings, merge(shared, overrides), origin)


def load_settings(
    overrides: Mapping[str, Any] | None = None,
    file: Path = DEFAULTS,
    dataset: Dataset | None = None,
) -> Settings:
    """Lay nested overrides over config.yaml, and over its section for a data set."""
    defaults, overrides = read_yaml(file), overrides or {}
    settings = validate(Settings, merge(defaults, overrides), "the settings")
    particular = settings.by_dataset.get(dataset or settings.dataset, {})
    settings.overridden(particular, "by_dataset")
    return validate(Settings, merge(merge(defaults, particular), overrides), "the settings")
