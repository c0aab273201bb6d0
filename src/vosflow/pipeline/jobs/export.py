"""Exporting a network from its conda environment, so that the main one can train it."""

from vosflow.files import atomic, digest, file_digest
from vosflow.pipeline.jobs.job import ArtifactJob


class ExportJob(ArtifactJob):
    def stamp(self) -> str:
        path, made_from = (
            self.space.exported_path(self.artifact),
            self.space.fingerprint(self.artifact, []),
        )
        return digest([made_from, path.is_file() and file_digest(path)])

    def outdated(self) -> str | None:
        return self.unless_stamped("the network or its checkpoint has changed")

    def run(self, threads: int) -> None:
        stage, task = self.begin(threads)
        with atomic(self.space.exported_path(self.artifact)) as draft:
            stage.export(task, draft)
