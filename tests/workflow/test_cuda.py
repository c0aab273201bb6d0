import pytest
import torch
from project import Project

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def test_a_gpu_gives_the_scores_of_the_cpu(tmp_path):
    project, tables = Project.create(tmp_path, all_methods=True), []
    for device in ("cpu", "cuda"):
        project.run(device=device, results=device)
        project.results = tmp_path / device / "demo"
        tables.append(project.table()["JF_mean"].to_dict())
    assert tables[1] == pytest.approx(tables[0], abs=0.03)
    assert torch.cuda.get_device_name() in (project.results / "tables/compare.md").read_text()


def test_every_part_trains_and_the_whole_network_adapts_on_a_gpu(tmp_path):
    project = Project.create(tmp_path, all_methods=True)
    project.run(
        device="cuda", weights="train", budget="smoke", budgets="{smoke: {adapts: network}}"
    )
    assert project.table()["JF_mean"].between(0, 1).all()
    assert len(list(project.results.glob("artifacts/train_*/*/*.safetensors"))) == 3
