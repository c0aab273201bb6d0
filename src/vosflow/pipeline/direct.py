"""A method's stages on one video, in this process, with no Snakemake and no results folder."""

from pathlib import Path

from vosflow.data.archive import Archive, Receipt, write_archive
from vosflow.data.sequence import VideoSequence
from vosflow.errors import VosflowError
from vosflow.models.hub import cached_or_fetched
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.task import Task, counted, import_stage
from vosflow.pipeline.wiring import Wiring
from vosflow.progress import progress
from vosflow.settings.loading import Settings


class DirectRun:
    def __init__(self, settings: Settings, show_progress: bool) -> None:
        self.device, self.show_progress = settings.device, show_progress
        self.stages = Wiring(settings).masks.lineage()
        if any(stage.environment or stage.exported or stage.trainings() for stage in self.stages):
            raise VosflowError(
                "These settings need training or OpenMMLab's models, which only the workflow "
                "has. Use `vosflow run --config dataset=videos data=DIR`."
            )
        self.revisions: dict[str, str] = {}
        self.hardware = ""

    def masks(self, sequence: VideoSequence, scratch: Path) -> Archive:
        """Each stage writes a file in `scratch`, so memory does not grow with the video."""
        done: dict[str, Archive] = {}
        for artifact in self.stages:
            inputs = {role: done[source.digest] for role, source in artifact.inputs.items()}
            path = scratch / f"{artifact.digest}.npz"
            self._run(artifact, sequence, inputs, path)
            done[artifact.digest] = Archive(path)
        return done[self.stages[-1].digest]

    def _run(
        self, artifact: Artifact, sequence: VideoSequence, inputs: dict[str, Archive], path: Path
    ) -> None:
        models = [cached_or_fetched(name) for name in artifact.models]
        self.revisions |= {each.name: each.revision for each in models}
        weights = artifact.weights
        assert not isinstance(weights, Artifact), "trainings have been refused"
        task = Task(
            settings=artifact.settings,
            models={each.name: each.path for each in models},
            weights=weights.path if weights else None,
            files=artifact.files,
            device_setting=self.device,
            threads=None,
        )
        total, hidden = len(sequence.frames), not self.show_progress
        with progress(artifact.stage, total, "frame", disable=hidden) as bar:
            worker = import_stage(artifact.stage).prepare(task)
            receipt = Receipt(fingerprint={}, commit="", hardware="", seconds=0)
            write_archive(path, counted(worker(sequence, inputs), bar, total), lambda: receipt)
        self.hardware = max(self.hardware, task.hardware, key=len)
