"""Writes DeepLabv3+'s weights in a form that the main environment can load."""

from pathlib import Path

import torch

from vosflow.models.openmmlab.deeplab import DeepLab
from vosflow.pipeline.task import Task


def export(task: Task, path: Path) -> None:
    network = task.settings["deeplab"]
    torch.set_num_threads(task.threads or 1)
    DeepLab(network["config"], task.models[network["checkpoint"]], torch.device("cpu")).export(path)
