"""Where a run keeps a data set's files, and the fingerprints of what they were made from."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from vosflow.data.archive import Archive, Receipt
from vosflow.data.datasets import Dataset, load_sequences
from vosflow.data.davis import is_synthetic
from vosflow.data.mask_folder import check_masks
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.files import digest, file_digest, folder_digest
from vosflow.models.hub import PretrainedModel
from vosflow.pipeline.artifacts import Artifact, StoredWeights
from vosflow.plugins import plugin_digest
from vosflow.provenance import code_digest
from vosflow.settings.run import RunSettings
from vosflow.settings.values import Split
from vosflow.weights import file_name

Fingerprint = dict[str, str]

Group = Literal["fit", "dev", "val"]
"""Jobs work on these, since no sequence is in two of them. `fit` is train without dev."""

GROUPS: dict[Split, tuple[Group, ...]] = {"train": ("fit", "dev"), "dev": ("dev",), "val": ("val",)}

COMMON = "common"
"""The folder, beside those of the data sets, for the jobs that belong to none of them."""


def tables_folder(run: RunSettings, dataset: str) -> Path:
    return run.results / dataset / "tables" / (run.name or "")


class Stored(NamedTuple):
    identity: str
    receipt: Receipt


class Workspace:
    def __init__(
        self, run: RunSettings, commit: str, dataset: Dataset, trainer: "Workspace | None" = None
    ) -> None:
        """`trainer` is where the trainings are, if this data set is only tested on."""
        self.run, self.commit, self.dataset, self.trainer = run, commit, dataset, trainer or self
        self.root = run.results / dataset
        self.data = run.data or self.root / "data"
        self.tables = tables_folder(run, dataset)
        self.ignored_changes = {"code"} if run.ignore_code_changes else set()
        self._file_digests: dict[Path, str] = {}
        self._splits: dict[Split, list[VideoSequence]] = {}
        self._stored: dict[tuple[Path, int], Stored] = {}

    def split(self, split: Split) -> list[VideoSequence]:
        if split not in self._splits:
            self._splits[split] = self._load(split)
        return self._splits[split]

    def group(self, group: Group) -> list[VideoSequence]:
        if group == "val":
            return self.split("val")
        dev_names = self.run.dev_sequences[self.dataset]
        return [s for s in self.split("train") if (s.name in dev_names) == (group == "dev")]

    def check_data(self, split: Split, given_masks: Collection[Path] = ()) -> None:
        """Refuse now what can be seen without opening an image, not after all the other work."""
        if self.dataset == "demo" and not is_synthetic(self.data):
            raise VosflowError(f"{self.data} is not the demo set. Add dataset=davis2016.")
        for sequence in self.split(split):
            for index in [0] * sequence.scores_stability + sequence.scored:
                if not (annotation := sequence.annotations[index]).is_file():
                    raise VosflowError(f"The annotation {annotation} is missing. Restore it.")
        for folder in given_masks:
            check_masks(folder, self.split(split))

    def folder(self, artifact: Artifact) -> Path:
        return self.root / "artifacts" / artifact.stage / artifact.digest

    def archive_path(self, artifact: Artifact, sequence: VideoSequence) -> Path:
        return self.folder(artifact) / f"{sequence.name}.npz"

    def archive(self, artifact: Artifact, sequence: VideoSequence) -> Archive:
        return Archive(self.archive_path(artifact, sequence))

    def stored(self, artifact: Artifact, sequence: VideoSequence) -> Stored:
        """What an archive says of itself. Many rows ask about the same one."""
        path = self.archive_path(artifact, sequence)
        if (version := (path, path.stat().st_mtime_ns)) not in self._stored:
            archive = Archive(path)
            self._stored[version] = Stored(archive.identity, archive.receipt)
        return self._stored[version]

    def inputs(self, artifact: Artifact, sequence: VideoSequence) -> dict[str, Archive]:
        return {role: self.archive(source, sequence) for role, source in artifact.inputs.items()}

    def pretrained_path(self, model: str) -> Path:
        return self.run.results / "models" / f"{digest(model)}.json"

    def pretrained(self, model: str) -> PretrainedModel:
        return PretrainedModel.model_validate_json(self.pretrained_path(model).read_bytes())

    def weights_path(self, weights: StoredWeights | Artifact) -> Path:
        if isinstance(weights, StoredWeights):
            return weights.path
        return self.trainer.folder(weights) / file_name(weights.stage.removeprefix("train_"))

    def exported_path(self, artifact: Artifact) -> Path:
        return self.folder(artifact) / "network.safetensors"

    def fingerprint(self, artifact: Artifact, sequences: list[VideoSequence]) -> Fingerprint:
        """Digest each thing that an artifact's values on these sequences depend on."""
        fingerprint = {
            "settings": artifact.digest,
            "code": code_digest(f"vosflow.pipeline.stages.{artifact.stage}"),
            "frames": digest([self.contents(sequence.frames) for sequence in sequences]),
        }
        if artifact.reads_annotations:
            fingerprint["annotations"] = digest([self._annotations(s) for s in sequences])
        if artifact.weights:
            fingerprint["weights"] = digest(self.contents([self.weights_path(artifact.weights)]))
        if artifact.exported:
            fingerprint["code"] += self.fingerprint(artifact.exported, [])["code"]
        if artifact.plugin:
            fingerprint["code"] += plugin_digest(artifact.plugin)
        if folder := artifact.files:
            files = [folder_digest(folder / s.name, "[!.]*.*") for s in sequences]
            fingerprint["files"] = digest(files)
        for model in artifact.models:
            fingerprint[model] = self.pretrained(model).revision
        for role, upstream in artifact.inputs.items():
            fingerprint[role] = digest([self.stored(upstream, s).identity for s in sequences])
        return fingerprint

    def changes(self, stored: Fingerprint, current: Fingerprint) -> list[str]:
        """Name the parts of a fingerprint that call for the work to be redone."""
        return sorted(
            part
            for part in (stored.keys() | current.keys()) - self.ignored_changes
            if stored.get(part) != current.get(part)
        )

    def contents(self, paths: Iterable[Path]) -> list[str]:
        # Contents, because a copy changes a file's time, and an edit need not.
        digests = []
        for path in paths:
            if path not in self._file_digests:
                self._file_digests[path] = file_digest(path) if path.is_file() else "missing"
            digests.append(self._file_digests[path])
        return digests

    def _load(self, split: Split) -> list[VideoSequence]:
        dev_names, thresholds = self.run.dev_sequences[self.dataset], self.run.fbms_thresholds
        return load_sequences(self.dataset, self.data, split, dev_names, thresholds)

    def _annotations(self, sequence: VideoSequence) -> list[object]:
        contents = self.contents(sequence.annotations.values())
        is_sparse = sequence.is_fbms or sequence.full_shape
        protocol = [list(sequence.annotations), sequence.fbms_threshold] if is_sparse else []
        return [contents, sequence.scores_stability, *protocol]
