"""What the benchmarks share: clocks, inputs of any length, and the form of their output."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from tabulate import tabulate

from vosflow.provenance import commit, processor

VOSFLOW = sys.executable, "-m", "vosflow"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of its largest process. It cannot be below that of the process that started it."""
    output: str


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", metavar="DIR", type=Path, help="holds DAVIS/ and FBMS/")
    return parser


def seconds_of(work: Callable[[], object], repeats: int = 1) -> float:
    """The fastest run, as noise only ever adds time."""

    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(repeats))


def cost_of(*command: object, cwd: Path | None = None, status: int = 0) -> Cost:
    """Of a new process, from its start to its end."""
    arguments, started = list(map(str, command)), time.perf_counter()
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(arguments, cwd=cwd, text=True, **pipes) as process:
        output = process.stdout.read() if process.stdout else ""
        # wait4 gives this one child's peak, where getrusage gives the highest of all so far.
        _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(output)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - started, megabytes, output)


def to_and_fro[Item](items: Sequence[Item], length: int) -> Iterator[Item]:
    """A clip played forwards and backwards, up to this length."""
    return islice(cycle([*items, *items[-2:0:-1]]), length)


def show(headers: Sequence[str], rows: Sequence[Sequence[object]], note: str = "") -> None:
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".4g"))
    print(f"\n{processor()}, {os.cpu_count()} cores. Commit {commit()}. {note}\n")
