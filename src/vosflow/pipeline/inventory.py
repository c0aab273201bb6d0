"""The check before each run that withdraws the markers of work that no longer stands.

Snakemake does not notice a changed frame, an edited module, or a file lost behind a marker.
"""

from collections.abc import Iterable

from vosflow.pipeline.jobs.job import Job


def take_inventory(jobs: Iterable[Job], explain_all: bool = False) -> list[str]:
    """Go through jobs in the order of the DAG, and give the reason for each that has gone stale.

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
