"""One job, from a rule's arguments to its log and its marker."""

import argparse
import logging
import resource
import sys
import time
import traceback
from functools import cached_property
from pathlib import Path

from vosflow.errors import VosflowError
from vosflow.files import write_text
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.plan import Plan

log = logging.getLogger("vosflow")


class Execution:
    def __init__(self, arguments: list[str]) -> None:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("plan", type=Path)
        parser.add_argument("--marker", type=Path, required=True)
        parser.add_argument("--threads", type=int, required=True)
        parser.add_argument("--log", type=Path, required=True)
        self.options = parser.parse_args(arguments)

    @cached_property
    def job(self) -> Job:
        plan = Plan.model_validate_json(self.options.plan.read_bytes())
        return Graph(plan).job_of(self.options.marker)

    def run(self) -> int:
        """Give the exit status."""
        started = time.perf_counter()
        try:
            _log_to(self.options.log)
            self.job.run(self.options.threads)
            write_text(self.job.marker, self.job.stamp())
        except (VosflowError, OSError) as error:
            log.error("%s", error)
            print(f"\nvosflow: {error}", file=sys.stderr)
            return 1
        except Exception:
            log.exception("The job failed.")
            traceback.print_exc()
            return 1
        log.info("Done in %.0f s, with a peak of %d MB.", time.perf_counter() - started, _peak_mb())
        return 0


def _log_to(file: Path) -> None:
    # On a full disk, the job's own message says so. The log need not add a traceback.
    logging.raiseExceptions = False
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(logging.FileHandler(file, "w", encoding="utf-8"))


def _peak_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
