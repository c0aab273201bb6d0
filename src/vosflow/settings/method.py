"""Everything that makes up one row's method."""

from vosflow.choices import Method
from vosflow.settings.choo import (
    InstanceSettings,
    ObjectnessSettings,
    ObjectnessTrainingSettings,
    StreamSettings,
    StreamTrainingSettings,
)
from vosflow.settings.openmmlab import OpenMmLabSettings
from vosflow.settings.shared import (
    AppearanceSettings,
    Budget,
    FinalCrfSettings,
    FlowSettings,
    MotionSettings,
    ProposalSettings,
    TrainingSettings,
)
from vosflow.settings.track import TrackSettings
from vosflow.settings.validation import Section
from vosflow.settings.values import (
    BudgetName,
    Models,
    Role,
    Roles,
    WeightsByPart,
)
from vosflow.settings.wang import AdaptationSettings, HardNegativeSettings, PseudoTruthSettings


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
    crf: FinalCrfSettings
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
    def models_used(self) -> str:
        """Of the roles, only flow reaches `track`."""
        if self.method != "track":
            return self.models_in_words
        flow = self.model_for("flow")
        return "portable" if flow == "portable" else f"portable,flow:{flow}"

    @property
    def weights_in_words(self) -> str:
        if len(choices := set(self.weights.values())) == 1:
            return choices.pop()
        return ",".join(f"{part}:{choice}" for part, choice in self.weights.items())
