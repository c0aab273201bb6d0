import pytest
import torch

from vosflow.errors import VosflowError
from vosflow.models import device
from vosflow.models.device import choose_device, claim_gpu


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_asking_for_a_missing_gpu_is_an_error():
    assert choose_device("auto").type == "cpu"
    with pytest.raises(VosflowError, match="device=cpu"):
        choose_device("cuda")


def test_jobs_spread_over_the_gpus_and_a_finished_one_frees_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(device, "_claims", [])
    assert [claim_gpu(3, tmp_path / "locks") for _ in range(4)] == [0, 1, 2, 0]
    device._claims[1].release()
    assert claim_gpu(3, tmp_path / "locks") == 1
