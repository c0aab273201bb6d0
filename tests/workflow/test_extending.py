"""A user's own table, masks and classes, with nothing changed in src/."""

import json
import os
import re
import shutil

import cv2
import numpy as np
import pytest
from project import CHECKOUT, SEQUENCE

from vosflow.data.archive import Archive

DOCUMENTED = re.search(r"```python\n(.*?)```", (CHECKOUT / "docs/extending.md").read_text(), re.S)[
    1
]
MODELS = f"""{DOCUMENTED}

class ChannelsFirst(Farneback):
    def __call__(self, first, second):
        return super().__call__(first, second).transpose(2, 0, 1)
"""
TABLE = """
title: Mine
set: {method: wang}
rows:
  wang:
  my flow:
    set: {roles: {flow: "my_models:Farneback"}}
  theirs:
    masks: their masks
"""


@pytest.fixture
def mine(project):
    (project.root / "my_models.py").write_text(MODELS)
    (project.root / "experiments").mkdir()
    (project.root / "experiments/mine.yaml").write_text(TABLE)
    masks = shutil.copytree(project.davis / "Annotations/480p", project.root / "their masks")
    (masks / SEQUENCE / "00000.png").unlink()
    return project


def test_a_table_with_outside_masks_and_an_outside_flow_model(mine):
    assert {"own_flow", "given_masks"} <= mine.run("mine", masks="[my flow]").rules
    table = mine.table("mine")
    assert table.loc["theirs", "J_mean"] == 1
    assert table.loc["my flow", "J_mean"] > 0.7
    assert table.loc["theirs", "change"] == pytest.approx(1 - table.loc["wang", "JF_mean"])
    assert len(list(mine.results.glob("masks/my flow/*/*.png"))) == 8

    assert not mine.run("mine", "-n", masks="[my flow]").rules
    (mine.root / "my_models.py").write_text(MODELS + "# edited")
    shutil.copy(*(mine.root / f"their masks/{SEQUENCE}/0000{n}.png" for n in (1, 2)))
    stale = mine.run("mine", "-n").output
    assert "changed code" in stale
    assert f"{SEQUENCE}: changed files" in stale
    assert "follows own_flow" in stale

    (mine.root / f"their masks/{SEQUENCE}/00002.png").unlink()
    assert "00002.png is missing" in mine.attempt("mine").output


def test_own_proposals_and_an_own_encoder_whose_decoder_is_trained(mine):
    roles = {"proposals": "my_models:LeftHalf", "appearance": "my_models:Colours"}
    config = {
        "roles": json.dumps(roles),
        "budget": "smoke",
        "pseudo_truth": "{overlap: 0, source: instance}",
    }
    rules = mine.run("--until", "adaptation", **config).rules
    assert {"own_proposals", "train_appearance", "adaptation"} <= rules
    newest = max(
        mine.results.glob(f"artifacts/adaptation/*/{SEQUENCE}.npz"), key=mine.archives().get
    )
    assert Archive(newest).read(0, "probability").mean(0)[[0, 215, 216]].tolist() == [255, 255, 0]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent:Flow", "There is no module absent"),
        ("my_models:Absent", "has no Absent"),
        ("my_models:ChannelsFirst", "shape (height, width, 2)"),
    ],
)
def test_a_class_that_does_not_fit_is_named(mine, name, message):
    outcome = mine.attempt("--until", "own_flow", roles=json.dumps({"flow": name}))
    assert message in outcome.output
    assert "Traceback" not in outcome.output


def test_flo_files_are_scaled_to_the_flows_grid(project):
    flow = np.full((120, 216, 2), (4, -2), np.float32)
    for frame in project.davis.glob("JPEGImages/480p/*/0000[012].jpg"):
        file = project.root / "flo" / frame.parent.name / f"{frame.stem}.flo"
        file.parent.mkdir(parents=True, exist_ok=True)
        cv2.writeOpticalFlow(str(file), flow)
    config = {"roles": "{flow: flo}", "flow": "{size: 432}"}
    project.run("--until", "given_flow", **config)
    (path,) = project.results.glob(f"artifacts/given_flow/*/{SEQUENCE}.npz")
    assert [each[0, 0].tolist() for each in Archive(path).series("flow")] == [[8, -4]] * 4

    os.truncate(project.root / f"flo/{SEQUENCE}/00001.flo", 999)
    assert "not a whole .flo file" in project.attempt("--until", "given_flow", **config).output


def test_prune_frees_what_no_table_needs_and_spares_the_record(project):
    needed = project.archives()
    project.run("--until", "table", crf="{enabled: false}")
    everything = project.archives()
    assert "would free 0 artifacts" in project.run("prune", "-n").output
    project.run("--until", "table")
    assert "would free 1 artifacts" in project.run("prune", "-n").output
    assert project.archives() == everything

    project.run("prune")
    assert {path.parts[-3] for path in everything.keys() - project.archives().keys()} == {"crf"}
    assert needed.items() <= project.archives().items()
    assert len(list(project.results.glob("artifacts/tables/*"))) == 2
    assert not {"crf", "scores"} & project.run("-n").rules
