"""Writes what the stage `flow` does, with FlowNet 2.0."""

from vosflow.models.device import batch_size
from vosflow.models.openmmlab.flownet import FlowNet
from vosflow.pipeline.stages.flow import flow_worker
from vosflow.pipeline.task import Task, Worker


def prepare(task: Task) -> Worker:
    network = task.settings["flownet"]
    checkpoint = task.models[network["checkpoint"]]
    model = FlowNet(network["config"], checkpoint, network["size"], task.device)
    return flow_worker(task, model, batch_size(task.device))
