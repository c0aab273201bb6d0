"""The time in each stage of `compare` on DAVIS, from an empty folder, and the time outside them.

Outside is all the rest of every core's time: Snakemake, imports, loading models, writing tables
and masks, MLflow, and any core that waits.
"""

import os
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import VOSFLOW, cost_of, parser_for, show

from vosflow.data.archive import Archive


def core_seconds(results: Path) -> Counter[str]:
    seconds: Counter[str] = Counter()
    for path in results.glob("*/artifacts/*/*/*.npz"):
        receipt = Archive(path).receipt
        seconds[path.parts[-3]] += receipt.seconds * receipt.threads
    return seconds


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--split", default="val")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the results")
    options, cores = parser.parse_args(), os.cpu_count() or 1
    with TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch, "run")).mkdir()
        config = "dataset=davis2016", f"data={options.data.resolve()}", f"split={options.split}"
        cost = cost_of(*VOSFLOW, "run", "--cores", cores, "--config", *config, cwd=folder)
        stages = core_seconds(folder / "results")
    inside = stages.total()
    times = [*stages.most_common(), ("Outside the stages", cost.seconds * cores - inside)]
    rows = [[name, round(seconds), f"{seconds / inside:.1%}"] for name, seconds in times]
    note = f"DAVIS {options.split} in {cost.seconds:.0f} s."
    show(["", "Core-seconds", "Of the time inside"], rows, note)


if __name__ == "__main__":
    main()
