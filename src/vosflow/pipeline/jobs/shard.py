"""One stage on one shard of the sequences."""

import logging
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from vosflow.data.archive import NOT_WHOLE, Receipt, write_archive
from vosflow.data.sequence import VideoSequence
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.jobs.job import ArtifactJob, Job
from vosflow.pipeline.task import Task, Worker, counted
from vosflow.pipeline.workspace import Fingerprint, Group, Workspace
from vosflow.progress import progress

log = logging.getLogger(__name__)


def deal(sequences: Sequence[VideoSequence], count: int) -> list[list[VideoSequence]]:
    """Share out the sequences so that the shards have about as many frames each."""
    shards: list[list[VideoSequence]] = [[] for _ in range(count)]
    frames = [0] * count
    for sequence in sorted(sequences, key=lambda s: (-len(s.frames), s.name)):
        emptiest = frames.index(min(frames))
        shards[emptiest].append(sequence)
        frames[emptiest] += len(sequence.frames)
    return shards


class Shard(NamedTuple):
    group: Group
    number: int

    def __str__(self) -> str:
        return f"{self.group}{self.number}"


class ShardJob(ArtifactJob):
    def __init__(
        self, space: Workspace, artifact: Artifact, shard: Shard, needs: Sequence[Job]
    ) -> None:
        super().__init__(space, artifact, needs, f"-{shard}")
        self.shard = shard

    @property
    def sequences(self) -> list[VideoSequence]:
        return deal(self.space.group(self.shard.group), self.space.run.shards)[self.shard.number]

    def pending(self) -> dict[VideoSequence, str]:
        """The sequences to compute, and why."""
        reasons = {}
        for sequence in self.sequences:
            try:
                made_from = self.space.stored(self.artifact, sequence).receipt.fingerprint
            except NOT_WHOLE:
                reasons[sequence] = "no whole result"
                continue
            current = self.space.fingerprint(self.artifact, [sequence])
            if changes := self.space.changes(made_from, current):
                reasons[sequence] = f"changed {', '.join(changes)}"
        return reasons

    def outdated(self) -> str | None:
        names: dict[str, list[str]] = {}
        for sequence, reason in self.pending().items():
            names.setdefault(reason, []).append(sequence.name)
        return "; ".join(f"{', '.join(each)}: {reason}" for reason, each in names.items()) or None

    def run(self, threads: int) -> None:
        if not (pending := self.pending()):
            log.info("Every sequence is up to date.")
            return
        # Taken first, so that code or a frame that changes while we work is seen by the next run.
        fingerprints = {s: self.space.fingerprint(self.artifact, [s]) for s in pending}
        stage, task = self.begin(threads)
        worker = stage.prepare(task)
        frames = sum(len(sequence.frames) for sequence in pending)
        with progress(self.rule, frames, "frame", position=self.shard.number, leave=False) as bar:
            for sequence, reason in pending.items():
                log.info("Computing %s (%s).", sequence.name, reason)
                self._compute(sequence, fingerprints[sequence], worker, task, bar)

    def _compute(
        self,
        sequence: VideoSequence,
        fingerprint: Fingerprint,
        worker: Worker,
        task: Task,
        bar: Any,
    ) -> None:
        inputs = self.space.inputs(self.artifact, sequence)
        started = time.perf_counter()

        def receipt() -> Receipt:
            seconds = time.perf_counter() - started
            return Receipt(
                fingerprint=fingerprint,
                commit=self.space.commit,
                hardware=task.hardware,
                seconds=seconds,
                threads=task.threads or 1,
            )

        entries = counted(worker(sequence, inputs), bar, len(sequence.frames))
        write_archive(self.space.archive_path(self.artifact, sequence), entries, receipt)
