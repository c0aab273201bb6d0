import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import CHECKOUT, make_plan

from vosflow.data.sequence import VideoSequence
from vosflow.models.hub import fetch
from vosflow.pipeline.artifacts import Artifact, StoredWeights
from vosflow.pipeline.jobs.shard import deal
from vosflow.pipeline.wiring import Wiring
from vosflow.provenance import imported_modules
from vosflow.settings.loading import load_settings
from vosflow.weights import REFERENCE, file_name, read_card

FINAL = {"adaptation", "crf", "scores"}


def digests(method="wang", **overrides):
    (compare,) = make_plan(CHECKOUT, overrides).tables
    (row,) = (row for row in compare.rows if row.name == method)
    return {artifact.stage: artifact.digest for artifact in row.scores.lineage()}


def appearance_weights(settings):
    return Wiring(settings).appearance_weights()


@pytest.mark.parametrize(
    ("overrides", "changed"),
    [
        ({"shards": 7, "device": "cpu", "split": "dev", "name": "x", "budget": "smoke"}, set()),
        ({"crf": {"iterations": "5", "margin": 40.0}}, set()),
        ({"training": {"seed": 1}}, set()),
        ({"crf": {"iterations": 6}}, {"crf", "scores"}),
        ({"budget": "paper"}, FINAL),
        ({"weights": "train"}, FINAL),
        ({"hard_negatives": {"history": 2}}, {"hard_negatives", *FINAL}),
        ({"pseudo_truth": {"source": "eroded"}}, {"pseudo_truth", *FINAL}),
        ({"proposals": {"max_count": 3}}, {"proposals", "pseudo_truth", "hard_negatives", *FINAL}),
    ],
)
def test_a_setting_renames_its_stage_and_those_after_it(overrides, changed):
    assert {stage for stage, _ in digests(**overrides).items() - digests().items()} == changed


@pytest.mark.parametrize(
    ("overrides", "changed"),
    [
        ({"adaptation": {"steps": 9}, "stream_training": {"seed": 1}, "budget": "paper"}, set()),
        ({"instances": {"kalman": {"enabled": False}}}, {"instances"}),
        ({"objectness": {"unions": {"enabled": False}}}, {"objectness", "instances"}),
        ({"streams": {"chunk": 10}}, {"streams", "instances"}),
        ({"weights": {"streams": "train"}}, {"streams", "instances"}),
    ],
)
def test_a_setting_of_choos_renames_its_stage_and_those_after_it(overrides, changed):
    found = {stage for stage, _ in digests("choo", **overrides).items() - digests("choo").items()}
    assert found == (changed and changed | {"crf", "scores"})


@pytest.mark.parametrize(
    ("method", "use", "crf", "certainty"),
    [
        ("choo", "none", {}, 0.9),
        ("choo", "boost", {}, 0.99),
        ("chain", "none", {}, 0.99),
        ("wang", "none", {}, 0.99),
        ("choo", "none", {"certainty": "0.7"}, 0.7),
        ("choo", "boost", {"certainty": 0.7}, 0.7),
        ("choo", "none", {"certainty": {"otherwise": 0.7}}, 0.9),
    ],
)
def test_the_crfs_certainty_follows_the_mask_unless_it_is_set(method, use, crf, certainty):
    settings = load_settings({"method": method, "instances": {"use": use}, "crf": crf})
    assert Wiring(settings).masks.settings["crf"]["certainty"] == certainty


def test_the_chain_reuses_all_of_choo_before_the_crf():
    chain = digests("chain").items()
    assert {stage for stage, _ in digests("choo").items() - chain} == {"crf", "scores"}
    assert {stage for stage, _ in digests("wang").items() & chain} == {
        "flow",
        "motion",
        "proposals",
    }


@pytest.mark.parametrize(
    ("streams", "stored"),
    [
        ({"chunk": 5, "patches": 99}, "streams"),
        ({"appearance": False}, "streams"),
        ({"motion": False}, "appearance"),
        ({"fusion": "encoder"}, None),
        ({"remove_camera": False}, None),
        ({"motion_stream": {"grus": "3"}}, None),
        ({"motion_stream": {"stateful": False}}, None),
    ],
)
def test_which_variants_of_the_streams_have_reference_weights(streams, stored):
    weights = Wiring(load_settings({"streams": streams})).stream_weights()
    assert (weights.path.stem if isinstance(weights, StoredWeights) else None) == stored


def test_a_further_phase_starts_from_the_training_of_those_before_it(defaults):
    def trainings(phases):
        changes = {"weights": {"streams": "train"}, "budgets": {"cpu": {"streams": phases}}}
        streams = Wiring(load_settings(changes)).instances.inputs["streams"]
        return [training.digest for training in streams.trainings()]

    (phase,) = defaults.budgets["cpu"].model_dump()["streams"]
    assert trainings([phase, phase])[:-1] == trainings([phase])


def test_weights_are_trained_when_the_reference_ones_do_not_fit(defaults):
    assert isinstance(appearance_weights(defaults), StoredWeights)
    assert isinstance(appearance_weights(load_settings({"appearance": {"width": 8}})), Artifact)


def test_a_local_copy_of_the_encoder_keeps_the_reference_weights(defaults, tmp_path):
    copy = shutil.copytree(fetch(defaults.appearance.stem).path, tmp_path / "stem")
    settings = load_settings({"appearance": {"stem": str(copy)}})
    assert appearance_weights(settings) == appearance_weights(defaults)

    (copy / "model.safetensors").write_bytes(b"another model")
    assert isinstance(appearance_weights(settings), Artifact)


@pytest.mark.parametrize(
    ("part", "recipe"),
    [
        ("appearance", "training"),
        ("streams", "stream_training"),
        ("objectness", "objectness_training"),
    ],
)
def test_the_reference_weights_say_what_made_them(defaults, part, recipe):
    card = read_card(REFERENCE / file_name(part))
    assert card.misfit(part, defaults.model_dump(mode="json")) is None
    assert card.dev_sequences == list(defaults.dev_sequences["davis2016"])
    assert not set(card.train_sequences) & set(card.dev_sequences)
    assert card.settings[recipe] == defaults.model_dump(mode="json")[recipe]
    assert "CC BY-NC" in card.licence
    assert sum(file.stat().st_size for file in REFERENCE.glob("*.safetensors")) < 30e6


def test_a_stage_depends_on_what_it_imports_at_any_depth():
    modules = imported_modules("vosflow.pipeline.stages.adaptation")
    assert {"vosflow.wang.losses", "vosflow.data.images", "vosflow.models.runtime"} <= modules
    assert not {"vosflow.models.crf", "vosflow.settings.wang", "vosflow.data.masks"} & modules


@given(lengths=st.lists(st.integers(1, 99), min_size=1, max_size=12), count=st.integers(1, 5))
def test_shards_hold_every_sequence_once_and_are_balanced(lengths, count):
    sequences = [VideoSequence(str(i), (None,) * n, {}) for i, n in enumerate(lengths)]
    shards = deal(sequences, count)
    assert sorted(int(s.name) for shard in shards for s in shard) == list(range(len(lengths)))
    loads = [sum(len(s.frames) for s in shard) for shard in shards]
    assert max(loads) - min(loads) <= max(lengths)
