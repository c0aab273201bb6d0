"""What the Slurm profile plans. tests/cluster/ runs it."""

import re
import shutil

import pytest
from project import CHECKOUT, Project, make_plan

from vosflow.pipeline.graph import Graph

OPENMMLAB = {"environment", "mmflow", "mmdet", "train_detector", "mmseg", "mmseg_export"}


def planned(project, *options):
    """Each rule's resources, by rule."""
    process = project.launch("--profile", "slurm", "--dry-run", *options)
    output, _ = process.communicate()
    assert process.returncode == 0, output
    jobs = re.findall(r"^(?:local)?rule (\w+):\n.*?resources: (.*?)$", output, re.M | re.S)
    return output, {rule: dict(re.findall(r"(\w+)=([^,]*)", line)) for rule, line in jobs}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.create(tmp_path_factory.mktemp("plan"), all_methods=True)


def test_the_bare_profile_plans_everything_from_downloads_to_mlflow(project):
    output, rules = planned(project)
    assert "dataset=davis2016 split=val budget=paper models=openmmlab weights=train" in output
    on_gpus = {"mmflow", "mmdet", "mmseg", "streams", "adaptation", "track"}
    on_gpus |= {"train_detector", "train_appearance", "train_streams"}
    on_cpus = {"mmseg_export", "motion", "objectness", "instances", "pseudo_truth"}
    on_cpus |= {"hard_negatives", "crf", "scores"}
    local = {
        "dataset",
        "model",
        "environment",
        "masks",
        "table",
        "html_report",
        "mlflow",
        "compare",
    }
    assert rules.keys() == on_gpus | on_cpus | local
    assert {rule for rule, resources in rules.items() if resources.get("gpu") == "1"} == on_gpus


def test_config_overrides_the_profile_and_names_the_site(project):
    site = "cluster={account: 1234, partition: short, gpu_partition: gpu, gpu_model: a100}"
    _, rules = planned(project, "--config", "models=portable", site)
    assert not OPENMMLAB & rules.keys()
    keys = "slurm_account", "slurm_partition", "gpu_model"
    assert [rules["proposals"].get(key) for key in keys] == ["1234", "gpu", "a100"]
    assert [rules["flow"].get(key) for key in keys] == ["1234", "short", None]


@pytest.mark.parametrize(
    ("role", "added"),
    [
        ("flow", {"mmflow"}),
        ("proposals", {"mmdet"}),
        ("objectness", {"mmdet", "train_detector"}),
        ("semantic", {"mmseg"}),
        ("appearance", {"mmseg_export", "train_appearance", "train_streams"}),
    ],
)
def test_one_role_at_a_time_can_be_openmmlabs(role, added):
    def rules(overrides):
        return {job.rule for job in Graph(make_plan(CHECKOUT, overrides))}

    assert rules({"roles": {role: "openmmlab"}}) - rules({}) == added | {"environment"}


def test_without_conda_the_openmmlab_models_say_what_to_install(fresh):
    bare = fresh.root / "bin"
    bare.mkdir()
    for program in ("bash", "which"):
        (bare / program).symlink_to(shutil.which(program))
    options = {"environment": {"PATH": str(bare)}, "roles": "{flow: openmmlab}"}
    assert "need one of micromamba" in fresh.attempt("--until", "environment", **options).output
