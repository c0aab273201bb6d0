"""Every job of a plan, with the jobs that it needs."""

from collections.abc import Iterator

from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.jobs.environment import EnvironmentJob
from vosflow.pipeline.jobs.export import ExportJob
from vosflow.pipeline.jobs.fetch import DatasetJob, ModelJob
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.jobs.masks import MasksJob
from vosflow.pipeline.jobs.shard import Shard, ShardJob
from vosflow.pipeline.jobs.table import TableJob
from vosflow.pipeline.jobs.tracking import TrackingJob
from vosflow.pipeline.jobs.training import TrainingJob
from vosflow.pipeline.plan import Plan, Table
from vosflow.pipeline.workspace import Workspace

DEFAULT_TARGET = "compare"


class Graph:
    def __init__(self, plan: Plan) -> None:
        self.space = Workspace(plan.run, plan.commit)
        self._environments = plan.environments
        self._jobs: dict[tuple[str, str], Job] = {}
        self._data = [] if plan.run.data else [self._add(DatasetJob(self.space))]
        self.targets = {table.target: self._table(table) for table in plan.tables if table.rows}
        """The last jobs of each table."""

    def __iter__(self) -> Iterator[Job]:
        """Each job comes after those that it needs."""
        return iter(self._jobs.values())

    def job(self, rule: str, key: str) -> Job:
        return self._jobs[rule, key]

    def _add(self, job: Job) -> Job:
        return self._jobs.setdefault((job.rule, job.key), job)

    def _table(self, table: Table) -> list[Job]:
        scores = [job for row in table.rows for job in self._shards(row.scores)]
        publish = TableJob(self.space, table, scores)
        last = [self._add(publish), self._add(TrackingJob(self.space, publish))]
        if table.target == DEFAULT_TARGET:
            last += [self._add(MasksJob(self.space, r, self._shards(r.masks))) for r in table.rows]
        return last

    def _shards(self, artifact: Artifact, for_training: bool = False) -> list[Job]:
        count = self.space.run.shards
        return [self._shard(artifact, Shard(number, for_training)) for number in range(count)]

    def _shard(self, artifact: Artifact, shard: Shard) -> Job:
        upstream = [self._shard(earlier, shard) for earlier in artifact.inputs.values()]
        return self._add(ShardJob(self.space, artifact, shard, self._sources(artifact) + upstream))

    def _training(self, artifact: Artifact) -> Job:
        needs, split = self._sources(artifact), self.space.run.split
        for earlier in artifact.inputs.values():
            # No sequence is in two jobs, so those of train that are scored come from those shards.
            needs += self._shards(earlier) if split != "val" else []
            needs += self._shards(earlier, for_training=True) if split != "train" else []
        return self._add(TrainingJob(self.space, artifact, needs))

    def _sources(self, artifact: Artifact) -> list[Job]:
        """The data, models, weights and environment that all of an artifact's jobs need."""
        jobs = [*self._data, *(self._add(ModelJob(self.space, name)) for name in artifact.models)]
        if isinstance(artifact.weights, Artifact):
            jobs.append(self._training(artifact.weights))
        if exported := artifact.exported:
            jobs.append(self._add(ExportJob(self.space, exported, self._sources(exported))))
        if artifact.environment:
            environment = self._environments[artifact.environment]
            jobs.append(self._add(EnvironmentJob(self.space, environment)))
        return jobs
