"""Writes `mask` from another method's folder, for the frames that have one."""

from vosflow.data.annotated import mask_shape
from vosflow.data.mask_folder import check_masks, mask_paths
from vosflow.data.masks import read_mask
from vosflow.data.sequence import VideoSequence
from vosflow.pipeline.task import Entries, Inputs, Task, Worker


def prepare(task: Task) -> Worker:
    def work(sequence: VideoSequence, inputs: Inputs) -> Entries:
        assert task.files is not None
        check_masks(task.files, [sequence])
        shape = mask_shape(sequence)
        for index, path in enumerate(mask_paths(task.files, sequence)):
            if path.is_file():
                yield index, {"mask": read_mask(path, shape)}

    return work
