import os

import pytest

from vosflow.report.record import RowRecord, TableRecord

# Tests are collected before pytest sets the variable by which MLflow knows to stay quiet.
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"

SCORES = {
    "J_mean": 0.81649,
    "J_recall": 1.0,
    "J_decay": -0.0001,
    "F_mean": 0.7,
    "F_recall": 0.9,
    "F_decay": -0.025,
    "JF_mean": 0.758245,
    "T_mean": 0.25,
}


@pytest.fixture
def table():
    """Two rows. Only the first has published figures and a T."""
    wang = RowRecord(
        name="wang",
        digest="d1",
        settings={"crf": {"iterations": 5, "weights": [3, 0.5]}, "device": None},
        models={"facebook/sam2.1-hiera-tiny": "abc"},
        commits=["c0ffee"],
        scores=SCORES,
        sequences={"bear": SCORES, "car-turn": SCORES | {"J_mean": 0.5, "T_mean": None}},
        published={"J_mean": 0.816, "F_mean": 0.797},
        seconds_per_frame=1.5,
    )
    changes = {"name": "track", "published": {}, "scores": SCORES | {"T_mean": None}}
    return TableRecord(
        target="compare",
        title="Methods compared",
        dataset="davis2016",
        split="val",
        synthetic=False,
        comparable=True,
        digest="t1",
        notes=["Portable models.", "Two cores."],
        rows=[wang, wang.model_copy(update=changes, deep=True)],
    )
