import os

import numpy as np
import pytest
from PIL import Image
from project import SEQUENCE

FRAME = f"JPEGImages/480p/{SEQUENCE}/00002.jpg"
MASK = f"Annotations/480p/{SEQUENCE}/00002.png"


def refusal(project, **config):
    """Run, expect one message and no traceback, and check that finished work is kept."""
    before = project.archives()
    outcome = project.attempt(**config)
    assert outcome.code != 0
    assert "Traceback" not in outcome.output
    assert project.archives() == before
    (message,) = [line for line in outcome.output.splitlines() if line.startswith("vosflow: ")]
    return message


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"data": "nowhere"}, "nowhere does not exist"),
        ({"data": "rules"}, "rules holds no DAVIS"),
        ({"crf": "{iteration: 3}"}, "Did you mean 'iterations'"),
        ({"rows": "[wong]"}, "no table has a row 'wong'. Did you mean 'wang'"),
        ({"weights": "rules"}, "appearance.safetensors do not exist"),
        ({"weights": "src/vosflow/weights", "appearance": "{width: 8}"}, "appearance.width is 8"),
        ({"proposals": "{detector: rules}"}, "rules has no config.json"),
    ],
)
def test_a_bad_setting(project, config, expected):
    assert expected in refusal(project, **config)


def soften(path):
    Image.fromarray(np.tile(np.linspace(0, 255, 432).astype(np.uint8), (240, 1))).save(path)


@pytest.mark.parametrize(
    ("file", "damage", "expected"),
    [
        (FRAME, os.unlink, "missing"),
        (FRAME, lambda path: os.truncate(path, 3000), "cannot be read"),
        (MASK, os.unlink, "missing"),
        (MASK, lambda path: os.truncate(path, 60), "cannot be read"),
        (MASK, Image.new("L", (64, 48)).save, "64×48"),
        (MASK, soften, "soft"),
    ],
)
def test_a_bad_file(project, file, damage, expected):
    damage(project.davis / file)
    message = refusal(project)
    assert file in message
    assert expected in message


def test_real_data_is_not_run_under_the_demo_set_s_name(project):
    (project.davis / "SYNTHETIC.txt").unlink()
    assert "Add dataset=davis2016" in refusal(project)
