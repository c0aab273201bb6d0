"""What each rule asks of the scheduler."""

from collections.abc import Callable
from typing import Any

from vosflow.pipeline.artifacts import Artifact
from vosflow.settings.run import ClusterSettings

Amount = int | Callable[[Any], int]
"""A number, or a function of the job's wildcards that gives one."""


class Resources:
    """A setting that is null asks for nothing, and so leaves the choice to a site's own profile."""

    def __init__(self, cluster: ClusterSettings) -> None:
        self.cluster = cluster

    def cpu(self, mem_mb: Amount, runtime: Amount) -> dict[str, Any]:
        """`runtime` is in minutes. A job's nth attempt gets n times the memory.

        It gets no more time: it resumes, and Slurm may hold a job over the limit for ever.
        """
        return _without_nulls(
            mem_mb=_growing(mem_mb),
            runtime=runtime,
            slurm_account=self.cluster.account,
            slurm_partition=self.cluster.partition,
        )

    def gpu(
        self, mem_mb: Amount, runtime: Amount, needed: Callable[[Any], Any] = lambda wildcards: True
    ) -> dict[str, Any]:
        """For a rule whose model can use a GPU. `needed` tells whether a job has a model."""
        cluster, without = self.cluster, self.cpu(mem_mb, runtime)
        if not cluster.gpus:
            return without

        def if_needed(name: str, value: Any) -> Callable[[Any], Any]:
            return lambda wildcards: value if needed(wildcards) else without.get(name)

        asked = _without_nulls(
            gpu=1, gpu_model=cluster.gpu_model, slurm_partition=cluster.gpu_partition
        )
        return without | {name: if_needed(name, value) for name, value in asked.items()}


def has_models(artifact: Artifact) -> bool:
    return bool(artifact.models)


def adaptation_memory(artifact: Artifact) -> int:
    return 2500 if artifact.settings["adapts"] == "head" else 12000


def appearance_memory(training: Artifact) -> int:
    """The encoded views stay in memory."""
    return 3000 + training.settings["views"] * (14 if training.exported else 3)


def streams_memory(training: Artifact) -> int:
    """All of DAVIS train stays in memory, encoded, beside the activations of one step."""
    phase = training.settings["phases"][-1]
    step = round(200 * phase["batch"] * phase["chunk"] * (phase["size"] / 376) ** 2)
    return step + (26000 if training.exported else 8000)


def _growing(amount: Amount) -> Callable[..., int]:
    return lambda wildcards, attempt: attempt * (amount(wildcards) if callable(amount) else amount)


def _without_nulls(**resources: Any) -> dict[str, Any]:
    return {name: value for name, value in resources.items() if value is not None}
