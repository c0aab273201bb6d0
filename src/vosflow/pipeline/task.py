"""What a stage is given. Stages see no paths of the results folder, and nothing of Snakemake."""

import gc
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from vosflow.data.archive import Archive, Arrays
from vosflow.data.sequence import VideoSequence
from vosflow.provenance import processor

if TYPE_CHECKING:
    import torch

    from vosflow.models.runtime import Runtime

Entries = Iterable[tuple[int, Arrays]]
"""(frame index, arrays) pairs. One with no arrays only reports progress on that frame."""

Inputs = dict[str, Archive]
"""The sequence's archives from earlier stages, by the part that each plays."""

Sources = dict[VideoSequence, Inputs]
"""What a training stage's `train(task, sequences, dev, checkpoint)` learns from."""

Worker = Callable[[VideoSequence, Inputs], Entries]
"""What a stage's `prepare(task)` returns, once it has loaded its models."""


def import_stage(name: str) -> ModuleType:
    # Without huge pages, page faults on fresh tensors take a tenth of a CPU's time.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # torch and transformers make a million objects, which the collector would scan again and again.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return import_module(f"vosflow.pipeline.stages.{name}")
    finally:
        if was_collecting:
            gc.enable()


def counted(entries: Entries, bar: Any, frames: int) -> Entries:
    """Advance a progress bar as each frame is first met, and by `frames` in all."""
    met = set()
    for index, arrays in entries:
        yield index, arrays
        bar.update(index not in met)
        met.add(index)
    bar.update(frames - len(met))


@dataclass
class Task:
    settings: dict[str, Any]
    models: dict[str, Path]
    """Each pretrained model's path, by the name that the settings give it."""
    weights: Path | None = None
    exported: Path | None = None
    files: Path | None = None
    device_setting: str = "auto"
    gpu_locks: Path | None = None
    threads: int | None = 1
    """With None, torch chooses."""
    uses_int8: bool = False
    """A stage sets this, so that its results name the precision that made them."""

    @cached_property
    def device(self) -> "torch.device":
        # Imported here, so that the stages with no network do not wait for torch.
        import torch

        from vosflow.models.device import choose_device

        if self.threads:
            torch.set_num_threads(self.threads)
        return choose_device(self.device_setting, self.gpu_locks)

    @cached_property
    def runtime(self) -> "Runtime":
        from vosflow.models.runtime import Runtime

        return Runtime.on(self.device)

    @property
    def hardware(self) -> str:
        if "runtime" in vars(self):
            return f"{self.runtime} and int8" if self.uses_int8 else str(self.runtime)
        if "device" not in vars(self):
            return processor()
        from vosflow.models.device import device_name

        return f"{device_name(self.device)} in float32"
