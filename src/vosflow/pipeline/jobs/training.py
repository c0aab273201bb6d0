"""Training one part on the train split, less its dev sequences."""

from functools import cached_property

from vosflow.data.datasets import is_synthetic
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.files import digest
from vosflow.models.hub import checksum
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.jobs.job import ArtifactJob
from vosflow.pipeline.workspace import Fingerprint
from vosflow.weights import PRETRAINED, Curves, WeightsCard, read_card

LICENCES = {
    "davis2016": "Trained on DAVIS 2016 (Perazzi et al., CC BY-NC 4.0): non-commercial use only.",
    "demo": "Trained on vosflow's synthetic demo set, made from public-domain and CC0 photographs.",
}


class TrainingJob(ArtifactJob):
    @cached_property
    def dev(self) -> list[VideoSequence]:
        return self.space.split("dev")

    @cached_property
    def train(self) -> list[VideoSequence]:
        if train := self.space.group("fit"):
            return train
        raise VosflowError("Every train sequence is in dev_sequences. Leave some to train on.")

    def fingerprint(self) -> Fingerprint:
        data = self.space.fingerprint(self.artifact, self.train + self.dev)
        return data | {"dev sequences": digest([sequence.name for sequence in self.dev])}

    def outdated(self) -> str | None:
        try:
            card = read_card(self.space.weights_path(self.artifact))
        except VosflowError:
            return "no whole weights"
        changes = self.space.changes(card.fingerprint, self.fingerprint())
        return f"changed {', '.join(changes)}" if changes else None

    def run(self, threads: int) -> None:
        if not self.outdated():
            return
        from vosflow.models.storage import save_weights

        space, artifact = self.space, self.artifact
        fingerprint = self.fingerprint()
        # Named by the fingerprint, so that a run on other data or code never resumes from it.
        relevant = {k: v for k, v in fingerprint.items() if k not in space.ignored_changes}
        checkpoint = self.folder / f"checkpoint-{digest(relevant)}.safetensors"
        stage, task = self.begin(threads)
        sources = ({s: space.inputs(artifact, s) for s in part} for part in (self.train, self.dev))
        weights, history = stage.train(task, *sources, checkpoint)

        steps_before, curves = self._earlier_phases()
        for name, points in history.curves().items():
            curves.setdefault(name, {}).update({steps_before + s: v for s, v in points.items()})
        network = task.settings.get("appearance") or task.settings.get("detector", {})
        card = WeightsCard(
            settings=task.settings,
            checksums={
                key: checksum(task.models[network[key]]) for key in PRETRAINED if key in network
            },
            dataset=space.dataset,
            train_sequences=[sequence.name for sequence in self.train],
            dev_sequences=[sequence.name for sequence in self.dev],
            licence=LICENCES["demo" if is_synthetic(space.dataset, space.data) else space.dataset],
            step=steps_before + history.best_step,
            dev_j=history.dev_j(history.best_step),
            commit=space.commit,
            hardware=task.hardware,
            fingerprint=fingerprint,
            curves=curves,
        )
        save_weights(space.weights_path(artifact), weights, card)
        for finished_or_abandoned in self.folder.glob("checkpoint-*"):
            finished_or_abandoned.unlink()

    def _earlier_phases(self) -> tuple[int, Curves]:
        """The steps and curves of the training that this one continues."""
        start = self.artifact.weights
        if not isinstance(start, Artifact) or start.stage != self.rule:
            return 0, {}
        return start.settings["steps"], read_card(self.space.weights_path(start)).curves
