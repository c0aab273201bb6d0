"""A private copy of the checkout, in which a test runs the real Snakemake on a tiny data set."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import yaml

from vosflow.data import demo
from vosflow.pipeline.plan import Planner

CHECKOUT = Path(__file__).parents[1]
SEQUENCE, AWKWARD_SEQUENCE = "cup", "-é 'a' $(b) {c}.d"
ASTRONAUT, CUP = (replace(scene, length=4) for scene in demo.SPLITS["val"])
SCENES = {
    "train": [replace(scene, length=2) for scene in demo.SPLITS["train"][:2]],
    "val": [replace(CUP, name=SEQUENCE), replace(ASTRONAUT, name=AWKWARD_SEQUENCE)],
}
QUICK = {
    "shards": 1,
    "method": "wang",
    "dev_sequences": {"davis2016": ["dev-pan"]},
    "proposals": {"detector_size": 432, "segmenter_size": 256},
    "pseudo_truth": {"segmenter_size": 256},
    "training": {"patches": 64},
    "streams": {"patches": 200},
    "objectness": {"patches": 200},
    "instances": {"close_up": {"size": 256}},
    "track": {
        "qualities": {"balanced": {"fewest_keyframes": 2, "seed_size": 256, "sizes": [256]}},
        "consensus": {"size": 256},
    },
    "adaptation": {
        "one_shot_steps": 30,
        "steps": 3,
        "augmented": 0,
        "views": {"whole_patches": 200, "close_up_patches": 150},
    },
}
PUBLISHING = {"table", "html_report", "mlflow", "compare"}


@dataclass
class Outcome:
    code: int
    output: str

    @property
    def jobs(self):
        """How many jobs of each rule Snakemake ran, or would run."""
        return Counter(re.findall(r"^(?:local)?rule (\w+):$", self.output, re.MULTILINE))

    @property
    def rules(self):
        return set(self.jobs)


class Project:
    def __init__(self, root):
        self.root = root
        self.davis = root / "my data/DAVIS"
        self.results = root / "results/demo"

    @classmethod
    def create(cls, root, all_methods=False):
        """Unless all the methods are asked for, the one table has the one row `wang`."""
        for folder in ("src", "envs", "rules", "slurm", "workflow"):
            shutil.copytree(CHECKOUT / folder, root / folder, symlinks=True)
        shutil.copy(CHECKOUT / "config.yaml", root)
        if not all_methods:
            for table in root.glob("workflow/experiments/*.yaml"):
                table.unlink()
            (root / "workflow/experiments/compare.yaml").write_text("title: One\nrows: {wang: }")
        write_tiny_run(root)
        return cls(root)

    def copy(self, root):
        return Project(shutil.copytree(self.root, root, symlinks=True))

    def launch(self, *arguments, environment=(), within=()):
        return subprocess.Popen(
            [*within, sys.executable, "-m", "snakemake", *arguments],
            cwd=self.root,
            env=clean_environment() | {"PYTHONPATH": str(self.root / "src"), **dict(environment)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def start(self, *options, environment=(), within=(), **config):
        settings = [f"{key}={value}" for key, value in config.items()]
        quick = ["--configfile", "quick.yaml", "--config", "split=val", *settings]
        return self.launch("--cores", "2", *options, *quick, environment=environment, within=within)

    def attempt(self, *options, **config):
        process = self.start(*options, **config)
        output, _ = process.communicate()
        return Outcome(process.returncode, output)

    def run(self, *options, **config):
        outcome = self.attempt(*options, **config)
        assert outcome.code == 0, outcome.output
        return outcome

    def archives(self):
        """When each archive was written, by its path."""
        return {p: p.stat().st_mtime_ns for p in self.results.glob("artifacts/*/*/*.npz")}

    def written_since(self, before):
        """The (stage, sequence) pairs that have been computed since `archives` gave `before`."""
        return {(p.parts[-3], p.stem) for p, _ in self.archives().items() - before.items()}

    def masks(self):
        folder = self.results / "masks"
        return {p.relative_to(folder): p.read_bytes() for p in folder.glob("*/*/*.png")}

    def table(self, target="compare"):
        return pd.read_csv(self.results / f"tables/{target}.csv", index_col="row")


def make_plan(root, overrides, targets=()):
    return Planner(root, overrides).plan(targets)


def mlflow_runs(database):
    from vosflow.report.tracking import MlflowClient, sqlite_uri

    client = MlflowClient(sqlite_uri(database))
    return client.search_runs([e.experiment_id for e in client.search_experiments()])


def write_tiny_run(root):
    demo.generate(root / "my data", SCENES)
    (root / "quick.yaml").write_text(yaml.safe_dump(QUICK | {"data": "my data"}))


def clean_environment():
    return {k: v for k, v in os.environ.items() if k not in {"MLFLOW_TRACKING_URI", "PYTHONPATH"}}
