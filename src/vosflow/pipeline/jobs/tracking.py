"""Logging a table to MLflow. Only this job writes to the store."""

import os

from vosflow.files import digest
from vosflow.pipeline.jobs.job import Job
from vosflow.pipeline.jobs.table import TableJob
from vosflow.pipeline.workspace import Workspace
from vosflow.report.record import TableRecord


class TrackingJob(Job):
    def __init__(self, space: Workspace, table: TableJob) -> None:
        super().__init__(space, "mlflow", table.key, [table])
        self.table = table
        self.users_uri = os.environ.get("MLFLOW_TRACKING_URI", "")
        self.database = space.run.results / "mlflow.db"

    @property
    def store_is_missing(self) -> bool:
        return not self.users_uri and not self.database.is_file()

    def stamp(self) -> str:
        return digest([self.users_uri, self.table.folder.name])

    def outdated(self) -> str | None:
        if self.store_is_missing:
            return f"{self.database} is missing"
        return self.unless_stamped("the store or the table has changed")

    def run(self, threads: int) -> None:
        from vosflow.report.tracking import create_store, log_table, sqlite_uri

        results, folder = self.space.run.results, self.table.folder
        if self.store_is_missing:
            # All data sets share the store, so their tables are no longer in it either.
            for marker in results.glob(
                f"*/{self.marker.parent.relative_to(self.space.root)}/*.done"
            ):
                marker.unlink()
            create_store(self.database)
        record = TableRecord.model_validate_json((folder / f"{self.key}.json").read_bytes())
        is_database = not self.users_uri or "sql" in self.users_uri.partition(":")[0]
        artifacts = results / "mlflow-artifacts" if is_database else None
        log_table(record, folder, self.users_uri or sqlite_uri(self.database), artifacts)
