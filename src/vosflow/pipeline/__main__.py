"""Run one job. Every rule's shell line is a call of this module."""

import argparse
import logging
import resource
import sys
import time
from pathlib import Path

from vosflow.errors import VosflowError
from vosflow.files import write_text
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.plan import Plan

log = logging.getLogger("vosflow")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path)
    parser.add_argument("--marker", type=Path, required=True)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--log", type=Path, required=True)
    args = parser.parse_args()

    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(logging.FileHandler(args.log, "w", encoding="utf-8"))
    started = time.perf_counter()
    try:
        job = Graph(Plan.model_validate_json(args.plan.read_bytes())).job_of(args.marker)
        job.run(args.threads)
        write_text(job.marker, job.stamp())
    except (VosflowError, OSError) as error:
        log.error("%s", error)
        print(f"\nvosflow: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.exception("The job failed.")
        raise
    log.info("Done in %.0f s, with a peak of %d MB.", time.perf_counter() - started, _peak_mb())
    return 0


def _peak_mb() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    sys.exit(main())
