"""Training the appearance network on the train split, less its dev sequences."""

from collections.abc import Sequence
from functools import cached_property

from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.files import digest, write_json
from vosflow.models.hub import checksum
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.jobs.job import Job, make_task
from vosflow.pipeline.workspace import Fingerprint, Workspace
from vosflow.weights import WeightsCard, read_card

LICENCES = {
    "davis2016": "Trained on DAVIS 2016 (Perazzi et al., CC BY-NC 4.0): non-commercial use only.",
    "demo": "Trained on vosflow's synthetic demo set, made from public-domain and CC0 photographs.",
}


class TrainingJob(Job):
    def __init__(self, space: Workspace, artifact: Artifact, needs: Sequence[Job]) -> None:
        super().__init__(space, "training", artifact.digest, needs)
        self.artifact, self.folder = artifact, space.folder(artifact)

    @cached_property
    def dev(self) -> list[VideoSequence]:
        return self.space.split("dev")

    @cached_property
    def train(self) -> list[VideoSequence]:
        if train := [s for s in self.space.split("train") if s not in self.dev]:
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
        from vosflow.models.appearance import save_weights
        from vosflow.pipeline.stages.training import train

        write_json(self.folder / "settings.json", self.artifact.describe())
        fingerprint = self.fingerprint()
        # Named by the fingerprint, so that a run on other data or code never resumes from it.
        checkpoint = self.folder / f"checkpoint-{digest(fingerprint)}.safetensors"
        task = make_task(self.space, self.artifact, threads)
        best = train(task, self.train, self.dev, checkpoint)
        appearance = task.settings["appearance"]
        card = WeightsCard(
            settings=task.settings,
            checksums={key: checksum(task.models[appearance[key]]) for key in ("encoder", "stem")},
            dataset=self.space.run.dataset,
            train_sequences=[sequence.name for sequence in self.train],
            dev_sequences=[sequence.name for sequence in self.dev],
            licence=LICENCES[self.space.run.dataset],
            step=best.step,
            dev_j=best.dev_j,
            commit=task.commit,
            hardware=task.hardware,
            fingerprint=fingerprint,
        )
        save_weights(self.space.weights_path(self.artifact), best.weights, card)
        checkpoint.unlink()
