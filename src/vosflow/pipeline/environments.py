"""Which conda environments a run would use, and where they go."""

import shutil
from pathlib import Path

from pydantic import BaseModel

from vosflow.files import file_digest
from vosflow.settings.run import RunSettings

NAMES = ("mmflow", "mmdet")


class Environment(BaseModel):
    spec: Path
    prefix: Path
    """Named by the spec's contents, so that an edit builds a new one."""

    @property
    def python(self) -> Path:
        return self.prefix / "bin" / "python"


def plan_environments(folder: Path, run: RunSettings) -> dict[str, Environment]:
    """`folder` holds the specs. Where a GPU is possible we take CUDA's, which also run on CPUs."""
    may_have_gpu = shutil.which("nvidia-smi") or (run.cluster.gpus and shutil.which("sbatch"))
    uses_cuda = run.device == "cuda" or (run.device == "auto" and may_have_gpu)
    home = (run.environments or run.results / "envs").resolve()
    specs = {name: folder / f"{name}-{'cuda' if uses_cuda else 'cpu'}.yaml" for name in NAMES}
    return {
        name: Environment(spec=spec, prefix=home / f"{spec.stem}-{file_digest(spec)}")
        for name, spec in specs.items()
    }
