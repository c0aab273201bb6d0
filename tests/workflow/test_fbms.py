import shutil
from dataclasses import replace

import pandas as pd
import pytest
from fbms_layout import write_sequence
from project import CUP

from vosflow.data import demo


@pytest.fixture
def with_fbms(fresh):
    frames, masks = zip(*demo.render(replace(CUP, length=3)), strict=True)
    write_sequence(
        fresh.davis.with_name("FBMS") / "Testset/cup", frames, {0: masks[0], 2: masks[2]}
    )
    return fresh


def test_fbms_is_scored_on_its_annotated_frames(with_fbms):
    with_fbms.run("--until", "table", "masks", dataset="fbms")
    results = with_fbms.root / "results/fbms"
    row = pd.read_csv(results / "tables/compare.csv").iloc[0]
    assert (row["split"], row["J_mean"] > 0.8, row["F_score"] > row["J_mean"]) == ("test", 1, 1)
    assert {p.name for p in results.glob("masks/wang/cup/*")} == {
        f"cup{n}.png" for n in (9, 10, 11)
    }
    footer = (results / "tables/compare.md").read_text()
    assert "partial: 1 of the 30 test sequences" in footer
    assert "starts from the DAVIS network" in footer


def test_without_data_only_the_archive_of_the_split_is_downloaded(with_fbms, tmp_path, served):
    shutil.make_archive(tmp_path / "FBMS_Testset", "zip", with_fbms.davis.with_name("FBMS"))
    url = f"{served}/FBMS_Testset.zip"
    downloads = f"{{fbms_test: '{url}', fbms_train: '{url}.absent', davis2016: '{url}.absent'}}"
    (with_fbms.root / "quick.yaml").write_text(f"{{dataset: fbms, downloads: {downloads}}}")
    with_fbms.run("--until", "flow")
    assert list(with_fbms.root.glob("results/fbms/artifacts/flow/*/cup.npz"))
