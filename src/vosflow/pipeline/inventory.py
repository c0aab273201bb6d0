"""The check before each run that withdraws the markers of work that no longer stands.

Snakemake does not notice a changed frame, an edited module, or a file lost behind a marker.
"""

from collections.abc import Iterable

from vosflow.pipeline.jobs.job import Job


def take_inventory(jobs: Iterable[Job]) -> list[str]:
    """Go through jobs in the order of the DAG, and give the reason for each that has gone stale."""
    due: set[Job] = set()
    reasons = []
    for job in jobs:
        # Snakemake rebuilds a missing marker only if something after it is missing too.
        if not job.marker.exists() or due.intersection(job.needs):
            due.add(job)
        elif reason := job.outdated():
            due.add(job)
            reasons.append(f"{job.rule} {job.key}: {reason}")
    for job in due:
        job.marker.unlink(missing_ok=True)
    return reasons
