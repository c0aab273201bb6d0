"""Every job of a plan, with the jobs that it needs."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar, cast

from vosflow.data.datasets import Dataset
from vosflow.errors import VosflowError
from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.jobs.environment import EnvironmentJob
from vosflow.pipeline.jobs.export import ExportJob
from vosflow.pipeline.jobs.fetch import DatasetJob, ModelJob
from vosflow.pipeline.jobs.footage import FootageJob
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.jobs.masks import MasksJob
from vosflow.pipeline.jobs.page import PageJob
from vosflow.pipeline.jobs.prune import PruneJob
from vosflow.pipeline.jobs.shard import Shard, ShardJob
from vosflow.pipeline.jobs.table import TableJob
from vosflow.pipeline.jobs.tracking import TrackingJob
from vosflow.pipeline.jobs.training import TrainingJob
from vosflow.pipeline.own_videos import OwnVideos
from vosflow.pipeline.plan import DEFAULT_TARGET, Plan, Row, Table
from vosflow.pipeline.workspace import GROUPS, Group, Workspace
from vosflow.settings.values import Split

AnyJob = TypeVar("AnyJob", bound=Job)


class Graph:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        # Both papers train on DAVIS, and only test on FBMS.
        davis = Workspace(plan.run, plan.commit, "davis2016")
        self.spaces: dict[Dataset, Workspace] = {
            "davis2016": davis,
            "demo": Workspace(plan.run, plan.commit, "demo"),
            "fbms": Workspace(plan.run, plan.commit, "fbms", trainer=davis),
            "videos": OwnVideos(plan.run, plan.commit, "videos", trainer=davis),
        }
        self._jobs: dict[tuple[str, str, str], Job] = {}
        home = self.spaces[plan.run.dataset]
        self.last: list[Job] = []
        """What every table's target waits for."""
        if tables := [self._table(table) for table in plan.tables]:
            masks = [self._masks(t, row) for t in plan.tables for row in self._shown_as_masks(t)]
            page = self._add(PageJob(home, tables))
            # It comes last, so that a store that fails costs no other output.
            self.last = [self._add(TrackingJob(home, tables, [page, *masks]))]
        if plan.needed:
            self._add(PruneJob(home, plan.needed, self.last))

    def __iter__(self) -> Iterator[Job]:
        """Each job comes after those that it needs."""
        return iter(self._jobs.values())

    def job(self, scope: str, rule: str, key: str) -> Job:
        if job := self._jobs.get((scope, rule, key)):
            return job
        raise VosflowError(f"This run makes no {rule} {key!r} on {scope}. Check the path.")

    def job_of(self, marker: Path) -> Job:
        scope, _, rule, _ = marker.parts[-4:]
        return self.job(scope, rule, marker.stem)

    def _add(self, job: AnyJob) -> AnyJob:
        return cast(AnyJob, self._jobs.setdefault(job.name, job))

    def _table(self, table: Table) -> TableJob:
        space = self.spaces[table.dataset]
        scores = [each for row in table.rows for each in row.all_scores]
        needs = [job for each in scores for job in self._shards(space, each, table.split)]
        return self._add(TableJob(space, table, needs))

    def _shown_as_masks(self, table: Table) -> list[Row]:
        asked, is_default = self.plan.run.masks or (), table.target == DEFAULT_TARGET
        return [row for row in table.rows if row.settings and (is_default or row.name in asked)]

    def _masks(self, table: Table, row: Row) -> Job:
        space = self.spaces[table.dataset]
        needs = self._shards(space, row.masks, table.split)
        job = self._add(MasksJob(space, row, table.split, needs))
        if job.needs != needs:
            raise VosflowError(
                f"In masks: two of this run's tables have different rows named {row.name!r}. "
                "Build them one at a time, or rename one."
            )
        return job

    def _shards(self, space: Workspace, artifact: Artifact, split: Split) -> list[Job]:
        numbers = range(space.run.shards)
        return [self._shard(space, artifact, Shard(g, n)) for g in GROUPS[split] for n in numbers]

    def _shard(self, space: Workspace, artifact: Artifact, shard: Shard) -> Job:
        # Rows share most of their stages, so each is followed up only once.
        if known := self._jobs.get(ShardJob(space, artifact, shard, []).name):
            return known
        needs = self._data(space, shard.group) + self._sources(space, artifact)
        needs += [self._shard(space, earlier, shard) for earlier in artifact.inputs.values()]
        return self._add(ShardJob(space, artifact, shard, needs))

    def _training(self, space: Workspace, artifact: Artifact) -> Job:
        needs = self._data(space, "fit") + self._sources(space, artifact)
        for earlier in artifact.inputs.values():
            needs += self._shards(space, earlier, "train")
        return self._add(TrainingJob(space, artifact, needs))

    def _data(self, space: Workspace, group: Group) -> list[Job]:
        if isinstance(space, OwnVideos):
            return [self._add(FootageJob(space))]
        return [] if space.run.data else [self._add(DatasetJob(space, group))]

    def _sources(self, space: Workspace, artifact: Artifact) -> list[Job]:
        """The models, weights and environment that all of an artifact's jobs need."""
        jobs: list[Job] = [self._add(ModelJob(space, name)) for name in artifact.models]
        if isinstance(artifact.weights, Artifact):
            jobs.append(self._training(space.trainer, artifact.weights))
        if exported := artifact.exported:
            jobs.append(self._add(ExportJob(space, exported, self._sources(space, exported))))
        if artifact.environment:
            environment = self.plan.environments[artifact.environment]
            jobs.append(self._add(EnvironmentJob(space, environment)))
        return jobs
