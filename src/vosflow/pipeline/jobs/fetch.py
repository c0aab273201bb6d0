"""The jobs that need a network, or stand in for one: data sets and pretrained models."""

from typing import cast

from vosflow.data import fbms
from vosflow.errors import VosflowError
from vosflow.files import digest, write_json
from vosflow.models import hub
from vosflow.pipeline.jobs.job import CommonJob, Job
from vosflow.pipeline.workspace import Group, Workspace
from vosflow.provenance import code_digest
from vosflow.settings.values import Download


class DatasetJob(Job):
    """Provides the archive that holds a group of sequences. FBMS has two."""

    def __init__(self, space: Workspace, group: Group) -> None:
        key, self.folder = str(space.dataset), space.data / "DAVIS"
        if space.dataset == "fbms":
            key = "fbms_test" if group == "val" else "fbms_train"
            self.folder = space.data / "FBMS" / fbms.FOLDERS["val" if group == "val" else "train"]
        super().__init__(space, "dataset", key)

    def stamp(self) -> str:
        return code_digest("vosflow.data.demo") if self.key == "demo" else ""

    def outdated(self) -> str | None:
        if not self.folder.is_dir():
            return "the data is missing"
        if self.key == "demo":
            try:
                self.space.check_data("train")
                self.space.check_data("val")
            except VosflowError:
                return "some of the demo set is missing"
        return self.unless_stamped("the generator has changed")

    def run(self, threads: int) -> None:
        from vosflow.data import demo, download

        if self.key == "demo":
            demo.generate(self.space.data)
        elif not self.folder.is_dir():
            url = self.space.run.downloads[cast(Download, self.key)]
            download.download_and_unzip(url, self.folder.parent)


class ModelJob(CommonJob):
    """Records a model's path and revision, so that later jobs need no network."""

    def __init__(self, space: Workspace, model: str) -> None:
        super().__init__(space, "model", digest(model))
        self.model = model

    def recorded(self) -> hub.PretrainedModel | None:
        try:
            return self.space.pretrained(self.model)
        except (FileNotFoundError, ValueError):
            return None

    def outdated(self) -> str | None:
        pretrained = self.recorded()
        if not pretrained or not hub.is_whole(pretrained.path):
            return f"the files of {self.model} are missing"
        if hub.local_path(self.model) and hub.fetch(self.model) != pretrained:
            return f"{self.model} has changed"
        return None

    def run(self, threads: int) -> None:
        if self.outdated():
            # A recorded revision stands, even if the hub has a newer one: results must not drift.
            earlier = self.recorded()
            pretrained = hub.fetch(self.model, earlier.revision if earlier else None)
            write_json(self.space.pretrained_path(self.model), pretrained.model_dump(mode="json"))
