"""Logging a run's tables to MLflow. Only this job writes to the store."""

import os
from collections.abc import Sequence

from vosflow.files import digest
from vosflow.pipeline.jobs.job import CommonJob, Job
from vosflow.pipeline.jobs.table import TableJob
from vosflow.pipeline.workspace import Workspace
from vosflow.report.record import TableRecord


class TrackingJob(CommonJob):
    def __init__(self, space: Workspace, tables: Sequence[TableJob], others: Sequence[Job]) -> None:
        key = digest([(table.scope, table.key) for table in tables])
        super().__init__(space, "mlflow", key, [*tables, *others])
        self.tables = tables
        self.users_uri = os.environ.get("MLFLOW_TRACKING_URI", "")
        self.database = space.run.results / "mlflow.db"

    @property
    def store_is_missing(self) -> bool:
        return not self.users_uri and not self.database.is_file()

    def stamp(self) -> str:
        return digest([self.users_uri, [table.digest for table in self.tables]])

    def outdated(self) -> str | None:
        if self.store_is_missing:
            return f"{self.database} is missing"
        return self.unless_stamped("these tables have not been logged to this store")

    def run(self, threads: int) -> None:
        from vosflow.report.tracking import create_store, log_table, sqlite_uri

        if self.store_is_missing:
            # The tables of earlier runs are no longer in it either.
            for marker in self.marker.parent.glob("*.done"):
                marker.unlink()
            create_store(self.database)
        is_database = not self.users_uri or "sql" in self.users_uri.partition(":")[0]
        artifacts = self.space.run.results / "mlflow-artifacts" if is_database else None
        for job in self.tables:
            record = TableRecord.model_validate_json((job.folder / f"{job.key}.json").read_bytes())
            log_table(record, job.folder, self.users_uri or sqlite_uri(self.database), artifacts)
