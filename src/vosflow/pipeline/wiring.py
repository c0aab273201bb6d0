"""The DAG of each method: which stage reads which, with what settings, models and weights."""

from functools import cached_property
from pathlib import Path
from typing import Any

from vosflow.errors import VosflowError
from vosflow.files import file_digest
from vosflow.pipeline.artifacts import Artifact, StoredWeights
from vosflow.settings import MethodSettings, Part
from vosflow.weights import REFERENCE, file_name, read_card

Weights = StoredWeights | Artifact


class Wiring:
    """One row's artifacts. Each is made only if asked for, so a row needs only its own weights."""

    def __init__(self, row: MethodSettings) -> None:
        self.row, self.budget = row, row.chosen_budget
        self.encoders = [row.appearance.encoder, row.appearance.stem]

    @cached_property
    def masks(self) -> Artifact:
        match self.row.method:
            case "choo":
                rough = {"mask": self.instances}
            case "wang":
                rough = {"probability": self.adaptation(self.motion)}
            case "chain":
                rough = {"probability": self.adaptation(self.instances)}
        return Artifact(stage="crf", settings=self._only("crf"), inputs=rough)

    @cached_property
    def scores(self) -> Artifact:
        inputs = {"masks": self.masks}
        return Artifact(stage="scores", settings={}, inputs=inputs, reads_annotations=True)

    @cached_property
    def flow(self) -> Artifact:
        return Artifact(stage="flow", settings=self._only("flow"))

    @cached_property
    def motion(self) -> Artifact:
        return Artifact(stage="motion", settings=self._only("motion"), inputs={"flow": self.flow})

    @cached_property
    def proposals(self) -> Artifact:
        return Artifact(
            stage="proposals",
            settings=self._only("proposals"),
            inputs={"motion": self.motion},
            models=[self.row.proposals.detector, self.row.proposals.segmenter],
        )

    @cached_property
    def instances(self) -> Artifact:
        inputs, use = {}, self.row.instances.use
        if use != "only":
            inputs["streams"] = self._with_streams("streams", {}, self.stream_weights())
        if use != "none":
            inputs |= {"proposals": self.proposals, "objectness": self.objectness}
        return Artifact(stage="instances", settings=self._only("instances"), inputs=inputs)

    @cached_property
    def objectness(self) -> Artifact:
        is_trained = self.row.objectness.trained
        return Artifact(
            stage="objectness",
            settings=self._only("objectness", *["appearance"] * is_trained),
            inputs={"proposals": self.proposals},
            models=self.encoders if is_trained else [],
            weights=self.objectness_weights() if is_trained else None,
        )

    def adaptation(self, motion: Artifact) -> Artifact:
        """Wang's method, with this artifact's masks as the motion mask M."""
        first, evidence = self.row.pseudo_truth, {"motion": motion, "proposals": self.proposals}
        pseudo_truth = Artifact(
            stage="pseudo_truth",
            settings=self._only("pseudo_truth"),
            inputs=evidence,
            models=[first.segmenter] if first.source == "semantic" else [],
            reads_annotations=first.source == "annotation",
        )
        hard_negatives = Artifact(
            stage="hard_negatives", settings=self._only("hard_negatives"), inputs=evidence
        )
        return Artifact(
            stage="adaptation",
            settings=self._only("appearance", "adaptation") | {"adapts": self.budget.adapts},
            inputs={
                "motion": motion,
                "pseudo_truth": pseudo_truth,
                "hard_negatives": hard_negatives,
            },
            models=self.encoders,
            weights=self.appearance_weights(),
        )

    def appearance_weights(self) -> Weights:
        length = self.budget.model_dump(include={"views", "steps"})
        return self._stored("appearance") or Artifact(
            stage="train_appearance",
            settings=self._only("appearance", "training") | length,
            models=self.encoders,
            reads_annotations=True,
        )

    def stream_weights(self) -> Weights:
        streams = self.row.streams
        if not streams.motion and self.row.weights["streams"] != "train":
            return self.appearance_weights()
        if stored := self._stored("streams"):
            return stored
        # A job for each phase, so that adding one keeps the work of those before it.
        weights = self.appearance_weights() if streams.appearance else None
        phases: list[dict[str, Any]] = []
        for phase in self.budget.streams:
            phases = [*phases, phase.model_dump()]
            length = {"phases": phases, "steps": sum(each["steps"] for each in phases)}
            settings = self._only("stream_training") | length
            weights = self._with_streams("train_streams", settings, weights, reads_annotations=True)
        assert weights is not None, "a budget has at least one phase"
        return weights

    def objectness_weights(self) -> Weights:
        settings = self._only("appearance", "objectness", "objectness_training")
        return self._stored("objectness") or Artifact(
            stage="train_objectness",
            settings=settings | {"steps": self.budget.objectness_steps},
            inputs={"proposals": self.proposals},
            models=self.encoders,
            reads_annotations=True,
        )

    def _with_streams(
        self, stage: str, settings: dict[str, Any], weights: Weights | None, **options: bool
    ) -> Artifact:
        streams = self.row.streams
        return Artifact(
            stage=stage,
            settings=self._only("streams", *["appearance"] * streams.appearance) | settings,
            inputs={"flow": self.flow} if streams.motion else {},
            models=self.encoders if streams.appearance else [],
            weights=weights,
            **options,
        )

    def _stored(self, part: Part) -> StoredWeights | None:
        """The weights that were asked for. None means train: the reference ones may not fit."""
        choice = self.row.weights[part]
        if choice == "train":
            return None
        folder = REFERENCE if choice == "reference" else Path(choice).expanduser()
        path = folder.resolve() / file_name(part)
        if not (misfit := read_card(path).misfit(part, self.row)):
            return StoredWeights(path=path, digest=file_digest(path))
        if choice == "reference":
            return None
        raise VosflowError(
            f"The weights {path} do not fit: {misfit}. Change it back, or set weights=train."
        )

    def _only(self, *sections: str) -> dict[str, Any]:
        return self.row.model_dump(mode="json", include=set(sections))
