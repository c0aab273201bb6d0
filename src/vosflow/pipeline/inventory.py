"""The checks before each run: of its inputs, and of the work that earlier runs have left.

Snakemake does not notice a changed frame, an edited module, or a file lost behind a marker.
"""

from collections.abc import Iterable

from vosflow.errors import VosflowError
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.jobs.job import ArtifactJob, Job
from vosflow.pipeline.jobs.training import TrainingJob
from vosflow.plugins import plugin_digest


def check_inputs(graph: Graph) -> None:
    """Refuse now what is plainly missing, and not after all the other work."""
    for job in graph:
        if isinstance(job, ArtifactJob) and job.artifact.plugin:
            plugin_digest(job.artifact.plugin)
    if not graph.plan.run.data and graph.plan.run.dataset != "videos":
        return
    for table in graph.plan.tables:
        given_masks = [row.masks.files for row in table.rows if row.masks.files]
        graph.spaces[table.dataset].check_data(table.split, given_masks)
    trainings = {job.space: job.rule for job in graph if isinstance(job, TrainingJob)}
    for space, rule in trainings.items():
        try:
            space.check_data("dev")
        except VosflowError as error:
            raise VosflowError(f"These settings need {rule}, on {space.dataset}. {error}") from None


def take_inventory(jobs: Iterable[Job], explain_all: bool = False) -> list[str]:
    """Withdraw the markers of the jobs that must run, and give the reason for each stale one.

    `explain_all` adds those that are new, and those that run only because an earlier one does.
    """
    due: set[Job] = set()
    reasons = []
    for job in jobs:
        is_stale = False
        # Snakemake rebuilds a missing marker only if something after it is missing too.
        if earlier := [need.rule for need in job.needs if need in due]:
            reason = f"follows {', '.join(dict.fromkeys(earlier))}"
        elif not job.marker.exists():
            reason = (explain_all and job.outdated()) or "not yet checked with these settings"
        elif change := job.outdated():
            reason, is_stale = change, True
        else:
            continue
        due.add(job)
        if is_stale or explain_all:
            reasons.append(f"{job.rule} {job.scope}/{job.key}: {reason}")
    for job in due:
        job.marker.unlink(missing_ok=True)
    return reasons
