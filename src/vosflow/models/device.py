"""Which device a job computes on. It must also work with the old torch in envs/."""

from itertools import count
from pathlib import Path

import torch

from vosflow.errors import VosflowError
from vosflow.provenance import processor

GPU_BATCH = 8

_claims: list[object] = []
"""Locks that are held until the process ends."""


def choose_device(setting: str, locks: Path | None = None) -> torch.device:
    """Jobs that name the same folder for `locks` spread out over the machine's GPUs."""
    if setting != "cpu" and torch.cuda.is_available():
        gpus = torch.cuda.device_count()
        torch.cuda.set_device(claim_gpu(gpus, locks) if locks and gpus > 1 else 0)
        return torch.device("cuda", torch.cuda.current_device())
    if setting == "cuda":
        raise VosflowError(
            "This job expects a GPU, but torch finds none. Check the node's driver and the GPU "
            "partition, or set device=cpu. On a cluster without GPUs, set cluster.gpus to false."
        )
    return torch.device("cpu")


def claim_gpu(gpus: int, locks: Path) -> int:
    """Take a place on the GPU that has the fewest jobs."""
    from filelock import FileLock, Timeout

    for place in count():
        lock = FileLock(locks / f"gpu-{place}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        _claims.append(lock)
        break
    return place % gpus


def batch_size(device: torch.device) -> int:
    """How many frames a frozen model takes at once. One already fills a CPU's cores."""
    return GPU_BATCH if device.type == "cuda" else 1


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else processor()
