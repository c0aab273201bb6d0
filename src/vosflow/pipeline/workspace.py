"""Where a run keeps its files, and the fingerprints of what they were made from."""

from functools import cached_property
from pathlib import Path

from vosflow.data.archive import Archive
from vosflow.data.datasets import load_sequences
from vosflow.data.davis import is_synthetic
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.files import digest, file_digest
from vosflow.models.hub import Checkpoint
from vosflow.pipeline.artifacts import Artifact, StoredWeights
from vosflow.provenance import code_digest
from vosflow.settings import RunSettings
from vosflow.weights import file_name

Fingerprint = dict[str, str]


class Workspace:
    def __init__(self, run: RunSettings, commit: str) -> None:
        self.run, self.commit = run, commit
        self.root = run.results / run.dataset
        self.data = run.data or self.root / "data"
        self.plan_file = self.root / "jobs" / "plan.json"
        self.tables = self.root / "tables" / (run.name or "")
        self.ignored_changes = {"code"} if run.ignore_code_changes else set()
        self._file_digests: dict[Path, str] = {}

    def split(self, split: str) -> list[VideoSequence]:
        dataset = self.run.dataset
        return load_sequences(dataset, self.data, split, self.run.dev_sequences[dataset])

    @cached_property
    def sequences(self) -> list[VideoSequence]:
        return self.split(self.run.split)

    @cached_property
    def unscored_train(self) -> list[VideoSequence]:
        """The sequences on which stages run only because a training reads their output."""
        return [sequence for sequence in self.split("train") if sequence not in self.sequences]

    def check_data(self) -> None:
        """Refuse now what can be seen without opening an image, not after all the other work."""
        if self.run.dataset == "demo" and not is_synthetic(self.data):
            raise VosflowError(f"{self.data} is not the demo set. Add dataset=davis2016.")
        for sequence in self.split(self.run.split):
            first = 0 if sequence.scores_stability else 1
            for annotation in sequence.annotations[first:-1]:
                if not annotation.is_file():
                    raise VosflowError(f"The annotation {annotation} is missing. Restore it.")

    def marker(self, rule: str, key: str) -> Path:
        return self.root / "jobs" / rule / f"{key}.done"

    def folder(self, artifact: Artifact) -> Path:
        return self.root / "artifacts" / artifact.stage / artifact.digest

    def archive_path(self, artifact: Artifact, sequence: VideoSequence) -> Path:
        return self.folder(artifact) / f"{sequence.name}.npz"

    def archive(self, artifact: Artifact, sequence: VideoSequence) -> Archive:
        return Archive(self.archive_path(artifact, sequence))

    def inputs(self, artifact: Artifact, sequence: VideoSequence) -> dict[str, Archive]:
        return {role: self.archive(source, sequence) for role, source in artifact.inputs.items()}

    def checkpoint_path(self, model: str) -> Path:
        return self.run.results / "models" / f"{digest(model)}.json"

    def checkpoint(self, model: str) -> Checkpoint:
        return Checkpoint.model_validate_json(self.checkpoint_path(model).read_bytes())

    def weights_path(self, weights: StoredWeights | Artifact) -> Path:
        if isinstance(weights, StoredWeights):
            return weights.path
        return self.folder(weights) / file_name(weights.stage.removeprefix("train_"))

    def exported_path(self, artifact: Artifact) -> Path:
        return self.folder(artifact) / "network.pt"

    def fingerprint(self, artifact: Artifact, sequences: list[VideoSequence]) -> Fingerprint:
        """Digest each thing that an artifact's values on these sequences depend on."""
        fingerprint = {
            "settings": artifact.digest,
            "code": code_digest(f"vosflow.pipeline.stages.{artifact.stage}"),
            "frames": digest([self._contents(sequence.frames) for sequence in sequences]),
        }
        if artifact.reads_annotations:
            annotations = [(self._contents(s.annotations), s.scores_stability) for s in sequences]
            fingerprint["annotations"] = digest(annotations)
        if artifact.weights:
            fingerprint["weights"] = digest(self._contents((self.weights_path(artifact.weights),)))
        if artifact.exported:
            fingerprint["code"] += self.fingerprint(artifact.exported, [])["code"]
        for model in artifact.models:
            fingerprint[model] = self.checkpoint(model).revision
        for role, upstream in artifact.inputs.items():
            identities = [self.archive(upstream, sequence).identity for sequence in sequences]
            fingerprint[role] = digest(identities)
        return fingerprint

    def changes(self, stored: Fingerprint, current: Fingerprint) -> list[str]:
        """Name the parts of a fingerprint that call for the work to be redone."""
        return sorted(
            part
            for part in (stored.keys() | current.keys()) - self.ignored_changes
            if stored.get(part) != current.get(part)
        )

    def _contents(self, paths: tuple[Path, ...]) -> list[str]:
        # Contents, because a copy changes a file's time, and an edit need not.
        for path in paths:
            if path not in self._file_digests:
                self._file_digests[path] = file_digest(path) if path.is_file() else "missing"
        return [self._file_digests[path] for path in paths]
