"""Logging a run's tables to MLflow. Only this job writes to the store."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module

from filelock import FileLock

from vosflow.errors import VosflowError
from vosflow.files import digest
from vosflow.pipeline.jobs.job import CommonJob, Job
from vosflow.pipeline.jobs.table import TableJob
from vosflow.pipeline.workspace import Workspace
from vosflow.report.record import TableRecord

DAMAGE = {"SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"}
"""The last is for a missing table. Other errors, such as a full disk's, say nothing of it."""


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

    @property
    def store_is_damaged(self) -> bool:
        if self.users_uri or self.store_is_missing:
            return False
        try:
            with closing(sqlite3.connect(self.database)) as store:
                store.execute("SELECT count(*) FROM runs")
                return store.execute("PRAGMA quick_check").fetchall() != [("ok",)]
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorname in DAMAGE

    def stamp(self) -> str:
        return digest([self.users_uri, [table.digest for table in self.tables]])

    def outdated(self) -> str | None:
        if self.store_is_missing:
            return f"{self.database} is missing"
        if self.store_is_damaged:
            return f"{self.database} is damaged"
        return self.unless_stamped("these tables have not been logged to this store")

    def load_libraries(self) -> None:
        import_module("vosflow.report.tracking")

    def run(self, threads: int) -> None:
        # The job of a run that was killed may live on. With two at work, a row would get two runs.
        with FileLock(self.marker.with_name(".lock")):
            self._log()

    def _log(self) -> None:
        from vosflow.report.tracking import create_store, log_table, point_to_artifacts, sqlite_uri

        if self.store_is_damaged:
            raise VosflowError(
                f"{self.database} is damaged. Restore it, or move it away and run again: the "
                "tables that you then ask for are logged to a new store."
            )
        if self.store_is_missing:
            # The tables of earlier runs are no longer in it either.
            for marker in self.marker.parent.glob("*.done"):
                marker.unlink()
            create_store(self.database)
        artifacts = self.space.run.results / "mlflow-artifacts"
        if not self.users_uri:
            point_to_artifacts(self.database, artifacts)
        uri = self.users_uri or sqlite_uri(self.database)
        is_database = "sql" in uri.partition(":")[0]
        for job in self.tables:
            record = TableRecord.model_validate_json((job.folder / f"{job.key}.json").read_bytes())
            log_table(record, job.folder, uri, artifacts if is_database else None)
