"""`vosflow evaluate` beside vos-benchmark, as whole processes, on all of DAVIS val.

No method runs: each frame's mask is the annotation of the frame before.
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import VOSFLOW, Cost, cost_of, parser_for, show

from vosflow.data.datasets import load_sequences

THEIRS = """
import json, sys
from vos_benchmark.benchmark import benchmark

_, (j,), (f,), _ = benchmark([sys.argv[1]], [sys.argv[2]], False, int(sys.argv[3]), verbose=False)
print(json.dumps({"J_mean": j / 100, "F_mean": f / 100}))
"""


def row(name: str, runs: list[Cost], baseline: list[Cost]) -> list[object]:
    scores, seconds = json.loads(runs[0].output), min(runs).seconds
    means = (f"{100 * scores[key]:.4f}%" for key in ("J_mean", "F_mean"))
    return [name, seconds, min(baseline).seconds / seconds, *means]


def main() -> None:
    data = parser_for(__doc__).parse_args().data.resolve()
    sequences = load_sequences("davis2016", data, "val", ())
    with TemporaryDirectory() as masks:
        for sequence in sequences:
            (folder := Path(masks, sequence.name)).mkdir()
            for index, name in enumerate(sequence.mask_names):
                (folder / name).symlink_to(sequence.annotations[max(index - 1, 0)])
        ours = *VOSFLOW, "evaluate", masks, "--dataset=davis2016", f"--data={data}", "--json"
        truth = sequences[0].annotations[0].parents[1]
        commands = {
            "vos-benchmark, J and F": (sys.executable, "-c", THEIRS, truth, masks, os.cpu_count()),
            "vosflow, J and F": (*ours, "--metrics=J,F"),
            "vosflow, J, F and T": ours,
        }
        runs = {name: [cost_of(*command) for _ in range(2)] for name, command in commands.items()}
    rows = [row(name, each, runs["vos-benchmark, J and F"]) for name, each in runs.items()]
    show(["", "Seconds", "Times faster", "J", "F"], rows)


if __name__ == "__main__":
    main()
