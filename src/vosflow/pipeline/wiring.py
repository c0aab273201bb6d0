"""The DAG of each method: which stage reads which, with what settings, models and weights."""

from functools import cached_property
from pathlib import Path
from typing import Any

from vosflow.pipeline.artifacts import Artifact, StoredWeights
from vosflow.pipeline.weight_choice import stored_weights
from vosflow.plugins import is_plugin
from vosflow.settings.method import MethodSettings
from vosflow.settings.openmmlab import DetectorSettings, Network
from vosflow.settings.values import Part

Weights = StoredWeights | Artifact


def scores_of(masks: Artifact) -> Artifact:
    return Artifact(stage="scores", settings={}, inputs={"masks": masks}, reads_annotations=True)


def from_files(stage: str, folder: Path, settings: dict[str, Any]) -> Artifact:
    folder = folder.expanduser().resolve()
    return Artifact(stage=stage, settings=settings | {"folder": str(folder)}, files=folder)


class Wiring:
    """One row's artifacts. Each is made only if asked for, so a row needs only its own weights."""

    def __init__(self, row: MethodSettings) -> None:
        self.row, self.budget, self.mm = row, row.chosen_budget, row.openmmlab

    @cached_property
    def masks(self) -> Artifact:
        match self.row.method:
            case "track":
                return self.track
            case "choo":
                rough = {"mask": self.instances}
            case "wang":
                rough = {"probability": self.adaptation(self.motion)}
            case "chain":
                rough = {"probability": self.adaptation(self.instances)}
        alone = self.row.method == "choo" and self.row.instances.use == "none"
        crf = self.row.crf.for_mask(of_streams_alone=alone)
        return Artifact(stage="crf", settings={"crf": crf.model_dump(mode="json")}, inputs=rough)

    # ---- What the methods share ----

    @cached_property
    def flow(self) -> Artifact:
        model, settings = self.row.model_for("flow"), self._only("flow")
        if model == "portable":
            return Artifact(stage="flow", settings=settings)
        if is_plugin(model):
            return Artifact(stage="own_flow", settings=settings | {"plugin": model}, plugin=model)
        if model != "openmmlab":
            return from_files("given_flow", Path(model), settings)
        network = self.mm.flownet.model_dump() | {"size": self.mm.flow_size}
        return Artifact(
            stage="mmflow",
            settings=settings | {"flownet": network},
            models=[self.mm.flownet.checkpoint],
            environment="mmflow",
        )

    @cached_property
    def motion(self) -> Artifact:
        return Artifact(stage="motion", settings=self._only("motion"), inputs={"flow": self.flow})

    def proposals(self, detector: Network) -> Artifact:
        """`detector` is the one to use if the role is OpenMMLab's."""
        if self.row.is_openmmlab("proposals"):
            return self._mmdet(detector, single_class=False)
        if is_plugin(model := self.row.model_for("proposals")):
            return Artifact(stage="own_proposals", settings={"plugin": model}, plugin=model)
        return Artifact(
            stage="proposals",
            settings=self._only("proposals"),
            inputs={"motion": self.motion},
            models=[self.row.proposals.detector, self.row.proposals.segmenter],
        )

    def appearance_weights(self) -> Weights:
        settings = self._only("training") | self.budget.model_dump(include={"views", "steps"})
        if self.row.is_openmmlab("appearance"):
            settings["training"]["rate"] = self.mm.decoder_rate
        training = self._with_appearance("train_appearance", settings, reads_annotations=True)
        return self._stored_or("appearance", training)

    # ---- Choo ----

    @cached_property
    def instances(self) -> Artifact:
        use, inputs = self.row.instances.use, {}
        if use != "only":
            inputs["streams"] = self._with_streams("streams", {}, weights=self.stream_weights())
        if use == "none":
            # Without the settings that it does not read, so that more rows share it.
            return Artifact(stage="instances", settings={"instances": {"use": use}}, inputs=inputs)
        inputs |= self.objectness.inputs | {"objectness": self.objectness}
        redraws = self.row.instances.close_up.enabled and inputs["proposals"].stage == "proposals"
        settings, models = self._only("instances"), [self.row.proposals.segmenter] * redraws
        return Artifact(stage="instances", settings=settings, inputs=inputs, models=models)

    @cached_property
    def objectness(self) -> Artifact:
        inputs, settings = {"proposals": self.proposals(self.mm.cascade)}, self._only("objectness")
        if not self.row.objectness.trained:
            return Artifact(stage="objectness", settings=settings, inputs=inputs)
        if self.row.is_openmmlab("objectness"):
            # The finetuned detector sees whole objects, and its scores are their objectness.
            settings["objectness"]["unions"]["enabled"] = False
            inputs = {"proposals": self._finetuned_detector()}
            return Artifact(stage="objectness", settings=settings, inputs=inputs)
        models = [self.row.appearance.encoder, self.row.appearance.stem]
        settings |= self._only("appearance")
        recipe = self._only("objectness_training") | {"steps": self.budget.objectness_steps}
        head = Artifact(stage="objectness", settings=settings, inputs=inputs, models=models)
        weights = self._stored_or("objectness", head.training("train_objectness", recipe))
        return head.but(weights=weights)

    def stream_weights(self) -> Weights:
        streams, choice = self.row.streams, self.row.weights["streams"]
        # Stored streams were trained for the fusion, and have no output for appearance alone.
        if not streams.motion and choice != "train":
            return self.appearance_weights()
        if stored := stored_weights("streams", choice, self._with_streams("streams", {}).settings):
            return stored
        recipe, weights = self._only("stream_training"), None
        if self.row.is_openmmlab("appearance"):
            # As in the paper, the decoder goes straight from PASCAL VOC into the joint training.
            recipe["stream_training"]["decoder_rate"] = 1
        elif streams.appearance:
            weights = self.appearance_weights()
        # A job for each phase, so that adding one keeps the work of those before it.
        for count in range(1, len(self.budget.streams) + 1):
            phases = [phase.model_dump() for phase in self.budget.streams[:count]]
            settings = recipe | {"phases": phases, "steps": sum(p["steps"] for p in phases)}
            weights = self._with_streams(
                "train_streams", settings, weights=weights, reads_annotations=True
            )
        assert weights is not None, "a budget has at least one phase"
        return weights

    def _finetuned_detector(self) -> Artifact:
        detector = self._mmdet(self.mm.cascade, single_class=True)
        recipe = self.mm.model_dump(mode="json", include={"finetuning"})
        training = detector.training(
            "train_detector", recipe | {"steps": self.budget.detector_steps}
        )
        return detector.but(weights=self._stored_or("detector", training))

    # ---- Wang ----

    def adaptation(self, motion: Artifact) -> Artifact:
        """Wang's method, with this artifact's masks as the motion mask M."""
        evidence = {"motion": motion, "proposals": self.proposals(self.mm.mask_rcnn)}
        inputs = {
            "motion": motion,
            "pseudo_truth": self._pseudo_truth(evidence),
            "hard_negatives": Artifact(
                stage="hard_negatives", settings=self._only("hard_negatives"), inputs=evidence
            ),
        }
        settings = self._only("adaptation")
        settings["adapts"] = self.budget.adapts
        from_pascal = self.row.adaptation.init == "pascal" and self.row.is_openmmlab("appearance")
        weights = None if from_pascal else self.appearance_weights()
        if not from_pascal:
            settings["adaptation"]["init"] = "davis"
        return self._with_appearance("adaptation", settings, inputs=inputs, weights=weights)

    def _pseudo_truth(self, evidence: dict[str, Artifact]) -> Artifact:
        first, inputs, models = self.row.pseudo_truth, dict(evidence), []
        if first.source == "semantic" and not self.row.is_openmmlab("semantic"):
            models = [first.segmenter]
        elif first.source == "semantic":
            inputs["semantic"] = self._mmseg("mmseg", {"overlap": first.overlap}, evidence)
        return Artifact(
            stage="pseudo_truth",
            settings=self._only("pseudo_truth"),
            inputs=inputs,
            models=models,
            reads_annotations=first.source == "annotation",
        )

    # ---- Our own ----

    @property
    def track(self) -> Artifact:
        """It needs flow and proposals only at keyframes, so it makes the portable ones itself."""
        proposals, track = self.row.proposals, self.row.track
        settings = self._only("flow", "motion", "proposals", "track")
        # Without the other qualities, so that editing one keeps the results of the rest.
        settings["track"]["qualities"] = {track.quality: track.effort.model_dump(mode="json")}
        inputs = {} if self.flow.stage == "flow" else {"flow": self.flow}
        models = [proposals.detector, proposals.segmenter]
        return Artifact(stage="track", settings=settings, inputs=inputs, models=models)

    # ---- Stages that run a given network ----

    def _with_streams(self, stage: str, settings: dict[str, Any], **fields: Any) -> Artifact:
        streams, settings = self.row.streams, self._only("streams") | settings
        inputs = {"flow": self.flow} if streams.motion else {}
        if streams.appearance:
            return self._with_appearance(stage, settings, inputs=inputs, **fields)
        return Artifact(stage=stage, settings=settings, inputs=inputs, **fields)

    def _with_appearance(self, stage: str, settings: dict[str, Any], **fields: Any) -> Artifact:
        model, portable = self.row.model_for("appearance"), self.row.appearance
        if model == "portable":
            network = portable.model_dump()
            fields["models"] = [portable.encoder, portable.stem]
        elif model == "openmmlab":
            network = self.mm.deeplab.model_dump()
            fields["models"] = [self.mm.deeplab.checkpoint]
            fields["exported"] = self._mmseg("mmseg_export", {}, {})
        else:
            network, fields["plugin"] = {"plugin": model, "width": portable.width}, model
        settings = settings | {"appearance": network}
        return Artifact(stage=stage, settings=settings, **fields)

    def _mmdet(self, network: Network, single_class: bool) -> Artifact:
        proposals = self.row.proposals
        detector = DetectorSettings(
            **network.model_dump(),
            size=self.mm.detector_size,
            min_score=self.mm.single_class_min_score if single_class else proposals.min_score,
            max_count=proposals.max_count,
            single_class=single_class,
        )
        settings = {"detector": detector.model_dump(mode="json")}
        models = [network.checkpoint]
        return Artifact(stage="mmdet", settings=settings, models=models, environment="mmdet")

    def _mmseg(self, stage: str, settings: dict[str, Any], inputs: dict[str, Artifact]) -> Artifact:
        return Artifact(
            stage=stage,
            settings=settings | {"deeplab": self.mm.deeplab.model_dump()},
            inputs=inputs,
            models=[self.mm.deeplab.checkpoint],
            environment="mmdet",
        )

    def _stored_or(self, part: Part, training: Artifact) -> Weights:
        return stored_weights(part, self.row.weights[part], training.settings) or training

    def _only(self, *sections: str) -> dict[str, Any]:
        return self.row.model_dump(mode="json", include=set(sections))
