"""Which artifacts a row needs, and the digest that names each."""

from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from vosflow.errors import VosflowError
from vosflow.files import FORMAT_VERSION, digest, file_digest
from vosflow.settings import MethodSettings
from vosflow.weights import APPEARANCE, REFERENCE, read_card


class StoredWeights(BaseModel):
    path: Path
    digest: str


class Artifact(BaseModel):
    """A stage with its settings. Rows that agree up to a stage get the same digest for it."""

    stage: str
    settings: dict[str, Any]
    """All that the stage can read, so that no setting outside the digest can affect it."""
    inputs: list["Artifact"] = []
    models: list[str] = []
    weights: "StoredWeights | Artifact | None" = None
    reads_annotations: bool = False

    @cached_property
    def digest(self) -> str:
        return digest(self.describe())

    def describe(self) -> dict[str, Any]:
        """What the digest is taken of. It lies beside the artifact as settings.json."""
        return {
            "format_version": FORMAT_VERSION,
            "stage": self.stage,
            "settings": self.settings,
            "inputs": {artifact.stage: artifact.digest for artifact in self.inputs},
            "weights": self.weights and self.weights.digest,
        }

    def lineage(self) -> list["Artifact"]:
        """This artifact and the per-sequence ones before it, each once, earliest first."""
        earlier = {a.digest: a for artifact in self.inputs for a in artifact.lineage()}
        return [*earlier.values(), self]


def wang(row: MethodSettings) -> Artifact:
    """Wire up Wang's method, and give the artifact that holds its final masks."""
    flow = Artifact(stage="flow", settings=_only(row, "flow"))
    motion = Artifact(stage="motion", settings=_only(row, "motion"), inputs=[flow])
    proposals = Artifact(
        stage="proposals",
        settings=_only(row, "proposals"),
        inputs=[motion],
        models=[row.proposals.detector, row.proposals.segmenter],
    )
    pseudo_truth = Artifact(
        stage="pseudo_truth",
        settings=_only(row, "pseudo_truth"),
        inputs=[motion, proposals],
        models=[row.pseudo_truth.segmenter] if row.pseudo_truth.source == "semantic" else [],
        reads_annotations=row.pseudo_truth.source == "annotation",
    )
    hard_negatives = Artifact(
        stage="hard_negatives", settings=_only(row, "hard_negatives"), inputs=[motion, proposals]
    )
    adaptation = Artifact(
        stage="adaptation",
        settings=_only(row, "appearance", "adaptation") | {"adapts": row.chosen_budget.adapts},
        inputs=[motion, pseudo_truth, hard_negatives],
        models=[row.appearance.encoder, row.appearance.stem],
        weights=appearance_weights(row),
    )
    return Artifact(stage="crf", settings=_only(row, "crf"), inputs=[adaptation])


def scores(masks: Artifact) -> Artifact:
    return Artifact(stage="scores", settings={}, inputs=[masks], reads_annotations=True)


def appearance_weights(row: MethodSettings) -> StoredWeights | Artifact:
    """The weights that were asked for. Where the reference weights do not fit, train some."""
    if row.weights != "train":
        folder = REFERENCE if row.weights == "reference" else Path(row.weights).expanduser()
        path = folder.resolve() / APPEARANCE
        misfit = read_card(path).misfit(row.appearance)
        if not misfit:
            return StoredWeights(path=path, digest=file_digest(path))
        if row.weights != "reference":
            raise VosflowError(
                f"The weights {path} do not fit: {misfit}. Change it back, or set weights=train."
            )
    length = row.chosen_budget.model_dump(include={"views", "steps"})
    return Artifact(
        stage="training",
        settings=_only(row, "appearance", "training") | length,
        models=[row.appearance.encoder, row.appearance.stem],
        reads_annotations=True,
    )


def _only(row: MethodSettings, *sections: str) -> dict[str, Any]:
    return row.model_dump(mode="json", include=set(sections))
