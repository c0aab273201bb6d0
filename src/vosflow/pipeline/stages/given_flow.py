"""Writes `flow`, as the flow stage does, from Middlebury's `.flo` files."""

import struct
from pathlib import Path

import cv2
import numpy as np

from vosflow.arrays import Flow
from vosflow.data.images import Frames
from vosflow.data.limits import check_size
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.geometry import resize_flow
from vosflow.models.flow import flow_grid
from vosflow.pipeline.task import Entries, Inputs, Task, Worker

UNKNOWN = 1e9
"""The format marks a vector as unknown by a value above this."""


def prepare(task: Task) -> Worker:
    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        assert task.files is not None
        shape = flow_grid(Frames(sequence.frames).shape, task.settings["flow"]["size"])
        flow = np.zeros((*shape, 2), np.float32)
        for index, frame in enumerate(sequence.frames):
            # The last frame has no next one, so it keeps the flow that led to it.
            if index + 1 < len(sequence.frames):
                flow = resize_flow(
                    read_flo(task.files / sequence.name / f"{frame.stem}.flo"), shape
                )
            yield index, {"flow": flow.astype(np.float16)}

    return work


def read_flo(path: Path) -> Flow:
    if not path.is_file():
        raise VosflowError(
            f"The flow {path} is missing. Each frame but the last needs its flow to the next one, "
            "in a file named after the frame."
        )
    with path.open("rb") as file:
        tag, width, height = struct.unpack("<4sII", file.read(12).ljust(12))
        if tag == b"PIEH":
            check_size(f"The flow {path}", (height, width))
    flow = cv2.readOpticalFlow(str(path))
    if flow is None or not flow.size or np.isnan(flow).any():
        raise VosflowError(f"The flow {path} is not a whole .flo file of numbers. Make it again.")
    return np.where((abs(flow) > UNKNOWN).any(axis=2, keepdims=True), np.float32(0), flow)
