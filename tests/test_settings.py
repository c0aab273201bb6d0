from pathlib import Path

import pytest

from vosflow.errors import VosflowError
from vosflow.settings.loading import DEFAULTS, load_settings


def test_a_nested_override_keeps_its_neighbours_and_may_arrive_as_text(defaults):
    settings = load_settings({"crf": {"enabled": "false", "theta_beta": "1e1"}, "rows": "wang"})
    assert settings.crf == defaults.crf.model_copy(update={"enabled": False, "theta_beta": 10})
    assert settings.rows == ("wang",)


def test_a_config_saved_on_windows_gives_the_same_settings(defaults, tmp_path):
    file = tmp_path / "config.yaml"
    file.write_text(DEFAULTS.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert load_settings(file=file) == defaults


def test_folders_may_start_at_home_or_look_like_numbers():
    settings = load_settings({"data": "~/davis", "results": 2016})
    assert (settings.data, settings.results) == (Path.home() / "davis", Path("2016"))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"datset": "demo"}, "unknown key 'datset'. Did you mean 'dataset'"),
        (
            {"crf": {"iteration": 3}},
            "under crf: unknown key 'iteration'. Did you mean 'iterations'",
        ),
        ({"dataset": "davis"}, "under dataset: .*'davis2016'"),
        ({"crf": 3}, "under crf: "),
        ({"crf": {"certainty": 90}}, r"under crf.certainty.* 1 \(got 90\)"),
        ({"crf": {"margin": "nan"}}, "under crf.margin: "),
        ({"pseudo_truth": {"overlap": 60}}, r"under pseudo_truth.overlap: .* 1 \(got 60\)"),
        ({"adaptation": {"steps": 2}}, "current_steps"),
        ({"streams": {"motion_stream": {"grus": 3.9}}}, "under streams.motion_stream.grus: "),
        ({"streams": {"motion_stream": {"grus": None}}}, "under streams.motion_stream.grus: "),
        ({"cluster": {"gpu_model": "a100-80gb"}}, "under cluster.gpu_model: "),
        ({"name": "../x"}, "under name: .*slashes"),
        ({"results": "a{b}"}, "under results: .*braces"),
        ({"results": None}, "under results: "),
    ],
)
def test_a_bad_setting_is_named(overrides, message):
    with pytest.raises(VosflowError, match=message):
        load_settings(overrides)


def test_a_row_cannot_override_the_run(defaults):
    with pytest.raises(VosflowError, match="In row 'a': unknown key 'split'"):
        defaults.overridden({"split": "dev"}, "row 'a'")
