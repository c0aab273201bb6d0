"""A stage's output, and the digest that names it."""

from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from vosflow.files import FORMAT_VERSION, digest


class StoredWeights(BaseModel):
    path: Path
    digest: str


class Artifact(BaseModel):
    """A stage with its settings. Rows that agree up to a stage get the same digest for it."""

    stage: str
    settings: dict[str, Any]
    """All that the stage can read, so that no setting outside the digest can affect it."""
    inputs: dict[str, "Artifact"] = {}
    """By the part that each plays, which is mostly the name of its stage."""
    models: list[str] = []
    weights: "StoredWeights | Artifact | None" = None
    """What the stage runs with or, if it trains, starts from."""
    exported: "Artifact | None" = None
    """A network that the stage takes from another environment."""
    environment: str | None = None
    """Which of envs/ the stage runs in, if not the main one."""
    plugin: str | None = None
    """A user's class that the stage loads."""
    files: Path | None = None
    """A user's folder that the stage reads, with a folder in it for each sequence."""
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
            "inputs": {role: artifact.digest for role, artifact in self.inputs.items()},
            "weights": self.weights and self.weights.digest,
        }

    def lineage(self) -> list["Artifact"]:
        """This artifact and the per-sequence ones before it, each once, earliest first."""
        earlier = {a.digest: a for artifact in self.inputs.values() for a in artifact.lineage()}
        return [*earlier.values(), self]

    def sources(self) -> list["Artifact"]:
        """This artifact and all that it needs, trainings and exports included."""
        direct = [*self.inputs.values(), self.weights, self.exported]
        earlier = {s.digest: s for a in direct if isinstance(a, Artifact) for s in a.sources()}
        return [*earlier.values(), self]

    def but(self, **changes: Any) -> "Artifact":
        """A changed copy. `model_copy` would keep the digest."""
        return Artifact(**{name: getattr(self, name) for name in Artifact.model_fields} | changes)

    def training(self, stage: str, recipe: dict[str, Any]) -> "Artifact":
        """The training for this artifact's weights, which has its inputs, models and settings."""
        return self.but(stage=stage, settings=self.settings | recipe, reads_annotations=True)

    def trainings(self) -> list["Artifact"]:
        """The trainings that lead to this artifact's weights, earliest first."""
        last = self.weights
        return [*last.trainings(), last] if isinstance(last, Artifact) else []
