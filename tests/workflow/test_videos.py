"""`dataset=videos`, through the real Snakemake."""

import os

import cv2
import numpy as np
import pandas as pd
import pytest
from clips import FRAMES, TRUTH, save_video
from PIL import Image
from project import AWKWARD_SEQUENCE as NAME
from project import PUBLISHING, Project

from vosflow.data.video import read_video
from vosflow.geometry import resize_mask

LARGE = (864, 480)


def test_a_folder_of_videos_gets_overlays_and_once_it_has_masks_scores(tmp_path):
    project = Project.create(tmp_path, all_methods=True)
    data, results = tmp_path / "my videos", tmp_path / "results/videos"
    (data / "frames").mkdir(parents=True)
    save_video(data / f"{NAME}.MP4", [cv2.resize(frame, LARGE) for frame in FRAMES[:3]])
    for number, frame in zip((9, 10), FRAMES, strict=False):
        Image.fromarray(frame).save(data / f"frames/f{number}.png")
    (data / "notes.txt").write_text("stray")
    config = {"dataset": "videos", "data": data, "rows": "[track]", "footage": "{size: 432}"}

    project.run(**config)
    assert Image.open(results / f"masks/track/{NAME}/00002.png").size == LARGE
    assert sorted(p.name for p in results.glob("masks/track/frames/*")) == ["f10.png", "f9.png"]
    assert len(list(read_video(results / f"overlays/track/{NAME}.mp4"))) == 3
    assert "not scored, as they have no masks" in (results / "tables/compare.md").read_text()

    (masks := data / "masks" / NAME).mkdir(parents=True)
    Image.fromarray(resize_mask(TRUTH[2], LARGE[::-1])).save(masks / "2.png")
    assert project.run(**config).rules == {"scores", *PUBLISHING}
    scores = np.genfromtxt(results / "tables/compare.csv", names=True, delimiter=",", usecols=[1])
    assert scores["J_mean"] > 0.9

    (tmp_path / "experiments").mkdir()
    given = f"title: T\nrows: {{given: {{masks: {results / 'masks/track'}}}}}"
    (tmp_path / "experiments/mine.yaml").write_text(given)
    project.run("--until", "table", **config | {"rows": "[given]"})
    assert pd.read_csv(results / "tables/mine.csv")["J_mean"][0] == pytest.approx(scores["J_mean"])

    os.truncate(results / f"frames/{NAME}/00001.jpg", 999)
    project.run("--until", "dataset", **config)
    assert Image.open(results / f"frames/{NAME}/00001.jpg").load()

    Image.fromarray(TRUTH[0]).save(masks / "3.png")
    outcome = project.attempt(**config)
    assert outcome.code
    assert "3.png has no frame" in outcome.output
    assert "Traceback" not in outcome.output
