"""All four methods with the OpenMMLab models. The weights are random, and so are the scores."""

import json
import os
import signal
import time
from dataclasses import replace

import pytest
import torch
from project import CUP, SCENES, SEQUENCE, Project
from safetensors.torch import load_file

from vosflow.data import demo
from vosflow.data.archive import Archive
from vosflow.instances import NO_CLASS, Instances
from vosflow.weights import read_card


@pytest.fixture(scope="module")
def project(tmp_path_factory, networks, shared_settings):
    project = Project.create(tmp_path_factory.mktemp("openmmlab"), all_methods=True)
    demo.generate(project.davis.parent, SCENES | {"val": [replace(CUP, name=SEQUENCE, length=3)]})
    few_steps = {"one_shot_steps": 2, "steps": 1, "current_steps": 1}
    settings = {
        "openmmlab": networks
        | {"flow_size": 128, "detector_size": [192, 128], "single_class_min_score": 0},
        "budgets": {"smoke": {"adapts": "network", "views": 2, "steps": 2}},
        "training": {"patches": 16, "validations": 1},
        "stream_training": {"validations": 1},
        "streams": {"patches": 32},
        # Random detectors are sure of nothing, and random flow overlaps them only by chance.
        "proposals": {"min_score": 0},
        "pseudo_truth": {"overlap": 0},
        "adaptation": few_steps | {"views": {"whole_patches": 32, "close_up_patches": 0}},
    }
    project.settings = shared_settings | {"budget": "smoke"}
    project.settings |= {key: json.dumps(value) for key, value in settings.items()}
    project.first_run = project.run(**project.settings)
    return project


def archives(project, stage):
    return [Archive(path) for path in project.results.glob(f"artifacts/{stage}/*/{SEQUENCE}.npz")]


def test_every_method_runs_through_all_three_libraries(project):
    rules = project.first_run.rules
    assert {"mmflow", "mmdet", "train_detector", "mmseg", "mmseg_export", "mlflow"} <= rules
    assert not {"flow", "proposals", "train_objectness"} & rules
    assert project.table().index.tolist() == ["choo", "wang", "chain", "track"]
    assert project.table()["JF_mean"].between(0, 1).all()
    assert len(project.masks()) == 4 * 3
    assert "Models: openmmlab" in (project.results / "tables/compare.md").read_text()
    assert not project.run("-n", **project.settings).rules


def test_the_artifacts_are_those_of_the_portable_models(project):
    (flow,) = archives(project, "mmflow")
    assert (flow.read(2, "flow").shape, flow.read(2, "flow").dtype) == ((237, 427, 2), "float16")
    proposals = [archive.records(Instances)[0] for archive in archives(project, "mmdet")]
    assert {found.masks.shape[1:] for found in proposals} == {(240, 432)}
    assert sorted(set(found.classes) == {NO_CLASS} for found in proposals) == [False, True]
    # Else DeepLab and the adaptation would have had nothing to do.
    assert all(archive.indices for archive in archives(project, "mmseg"))
    assert all(archive.read(1, "probability").any() for archive in archives(project, "adaptation"))


def test_an_export_that_a_kill_cut_short_is_made_again(project, tmp_path):
    copy, arguments = project.copy(tmp_path / "copy"), ("--until", "mmseg_export")
    (file,) = copy.results.glob("artifacts/mmseg_export/*/network.safetensors")
    os.truncate(file, 1000)
    with copy.start(*arguments, **project.settings) as run:
        while run.poll() is None and not list(file.parent.glob(".partial-*/network.safetensors")):
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGKILL)
    copy.run(*arguments, **project.settings)
    assert load_file(file)
    assert not list(file.parent.glob(".partial-*"))


def test_the_trainings_start_from_the_checkpoints_and_change_them(project, networks):
    def trained_and_start(part, network, ours, theirs):
        (file,) = project.results.glob(f"artifacts/train_{part}/*/{part}.safetensors")
        assert read_card(file).curves["loss"]
        start = torch.load(networks[network]["checkpoint"])["state_dict"]
        return load_file(file)[ours], start[theirs]

    key, pascal = "neck.fpn_convs.0.conv.weight", "decode_head.bottleneck.conv.weight"
    for pair in (
        trained_and_start("detector", "cascade", key, key),
        trained_and_start("appearance", "deeplab", "context.bottleneck.conv.weight", pascal),
        trained_and_start("streams", "deeplab", "decoder.context.bottleneck.conv.weight", pascal),
    ):
        assert 0 < (pair[0] - pair[1]).norm() < pair[1].norm()
    key = "roi_head.bbox_head.2.fc_cls.bias"
    assert [len(bias) for bias in trained_and_start("detector", "cascade", key, key)] == [2, 81]
