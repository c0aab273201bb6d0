"""Writes `mask`: the final segmentation of `track`."""

from vosflow.data.images import Frames
from vosflow.data.sequence import VideoSequence
from vosflow.models.detector import Detector
from vosflow.models.flow import DenseInverseSearch, flow_on_demand
from vosflow.models.int8 import is_quantised
from vosflow.models.sam_memory import RememberingSam
from vosflow.pipeline.task import Entries, Inputs, Task, Worker
from vosflow.settings.shared import MotionSettings, ProposalSettings
from vosflow.settings.track import TrackSettings
from vosflow.track.packed import PackedMasks
from vosflow.track.tracker import Tracker


def prepare(task: Task) -> Worker:
    proposals, size = ProposalSettings(**task.settings["proposals"]), task.settings["flow"]["size"]
    settings = TrackSettings(**task.settings["track"])
    sam = RememberingSam(task.models[proposals.segmenter], task.runtime, settings.effort.int8)
    task.uses_int8 = is_quantised(sam.model)
    tracker = Tracker(
        Detector(task.models[proposals.detector], proposals.detector_size, task.runtime),
        sam,
        settings,
        MotionSettings(**task.settings["motion"]),
        proposals,
    )

    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        frames, masks = Frames(sequence.frames), {}
        if "flow" in inputs:
            flows = inputs["flow"].series("flow")
        else:
            flows = flow_on_demand(frames, DenseInverseSearch(size), size)
        for index, mask in tracker.segment(frames, flows):
            masks[index] = PackedMasks.of(mask)
            yield index, {}
        for index in range(len(frames)):
            yield index, {"mask": masks[index].unpack()}

    return work
