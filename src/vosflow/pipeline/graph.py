"""Every job of a plan, with the jobs that it needs."""

from collections.abc import Iterator

from vosflow.pipeline.artifacts import Artifact
from vosflow.pipeline.jobs.fetch import DatasetJob, ModelJob
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.jobs.masks import MasksJob
from vosflow.pipeline.jobs.shard import ShardJob
from vosflow.pipeline.jobs.table import TableJob
from vosflow.pipeline.jobs.tracking import TrackingJob
from vosflow.pipeline.jobs.training import TrainingJob
from vosflow.pipeline.plan import Plan, Table
from vosflow.pipeline.workspace import Workspace

DEFAULT_TARGET = "compare"


class Graph:
    def __init__(self, plan: Plan) -> None:
        self.space = Workspace(plan.run)
        self._jobs: dict[tuple[str, str], Job] = {}
        self._data = [] if plan.run.data else [self._add(DatasetJob(self.space))]
        self.targets = {table.target: self._table(table) for table in plan.tables}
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

    def _shards(self, artifact: Artifact) -> list[Job]:
        shared = self._sources(artifact)
        if isinstance(training := artifact.weights, Artifact):
            shared.append(self._add(TrainingJob(self.space, training, self._sources(training))))
        upstream = [self._shards(earlier) for earlier in artifact.inputs]
        return [
            self._add(ShardJob(self.space, artifact, i, [*shared, *(u[i] for u in upstream)]))
            for i in range(self.space.run.shards)
        ]

    def _sources(self, artifact: Artifact) -> list[Job]:
        return [*self._data, *(self._add(ModelJob(self.space, name)) for name in artifact.models)]
