"""What the table files plan. Nothing runs here."""

from pathlib import Path

import pytest
import yaml
from project import CHECKOUT, make_plan

from vosflow.errors import VosflowError
from vosflow.pipeline.graph import Graph
from vosflow.pipeline.inventory import check_inputs
from vosflow.pipeline.results import used_settings

PAPERS = [f"choo_table{n}" for n in range(1, 8)] + [f"wang_table{n}" for n in range(1, 5)]


def plan(*targets, **overrides):
    return make_plan(CHECKOUT, overrides, targets)


def rows(target, **overrides):
    (table,) = plan(target, **overrides).tables
    return {row.name: row for row in table.rows}


def stages(row):
    return {artifact.stage: artifact for artifact in row.scores.sources()}


@pytest.fixture
def own(tmp_path):
    def write(**content):
        (tmp_path / "mine.yaml").write_text(
            yaml.safe_dump({"title": "T"} | content, sort_keys=False)
        )
        return {"experiments": tmp_path}

    return write


def test_each_row_of_a_papers_table_is_published_and_differs_from_the_others():
    for table in plan(*PAPERS).tables:
        assert all(row.published for row in table.rows), table.target
        assert len({row.scores.digest for row in table.rows}) == len(table.rows), table.target


@pytest.mark.parametrize(
    "same",
    [
        [("choo_table1", "2D conv"), ("choo_table2", "M 0 GRUs")],
        [("choo_table1", "GRU"), ("choo_table2", "M 5 GRUs")],
        [("choo_table1", "Bi-GRU"), ("choo_table6", "M")],
        [("choo_table3", "full resolution+CRF"), ("choo_table6", "M+A+cascade+CRF")],
        [("wang_table3", "one-shot"), ("wang_table4", "PGT_MD")],
        [("wang_table3", "N+HN+MP+CRF"), ("wang_table1", "wang"), ("compare", "wang")],
    ],
)
def test_rows_that_are_the_same_network_share_their_masks(same):
    assert len({rows(target)[name].masks.digest for target, name in same}) == 1


def test_the_variants_of_an_ablation_all_train_for_the_same_steps():
    ablations = plan("choo_table1", "choo_table2", "choo_table3", "choo_table6").tables
    streams = [stages(row).get("streams") for table in ablations for row in table.rows]
    assert {stage.weights.settings["steps"] for stage in streams if stage} == {3000}


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, [("demo", "val")] * 3),
        ({"dataset": "fbms"}, [("fbms", "val"), ("davis2016", "val"), ("fbms", "val")]),
        (
            {"dataset": "davis2016", "split": "dev"},
            [("davis2016", "dev"), ("davis2016", "dev"), ("fbms", "dev")],
        ),
    ],
)
def test_a_papers_table_names_its_data_set(overrides, expected):
    tables = {
        t.target: t for t in plan("compare", "wang_table1", "wang_table2", **overrides).tables
    }
    order = [tables[target] for target in ("compare", "wang_table1", "wang_table2")]
    assert [(table.dataset, table.split) for table in order] == expected


def test_fbms_takes_the_papers_settings_and_trains_on_davis():
    choo, wang, *_ = rows("compare", dataset="fbms", models="openmmlab").values()
    assert "train_detector" not in stages(choo)
    assert stages(wang)["adaptation"].weights is None
    assert rows("compare", dataset="fbms", objectness={"trained": True})[
        "choo"
    ].settings.objectness.trained

    graph = Graph(plan("choo_table5", dataset="fbms", weights="train"))
    assert {job.scope for job in graph if job.rule.startswith("train_")} == {"davis2016"}
    assert {job.key for job in graph if job.rule == "dataset"} == {"davis2016", "fbms_test"}


def test_tables_lists_those_whose_data_is_absent(make_davis):
    found = plan("tables", dataset="davis2016", data=make_davis({"a": 3}))
    assert set(PAPERS) - {table.target for table in found.tables} == {"choo_table5", "wang_table2"}
    assert "Skipping wang_table2" in found.announcements[-1]
    assert "FBMS/Testset" in found.announcements[-1]


def test_a_row_is_compared_with_what_it_builds_on_or_with_the_baseline():
    def baselines(**overrides):
        return [row.baseline for row in rows("wang_table3", **overrides).values()]

    assert baselines() == [None, "one-shot", "N", "N+HN", "N+HN+MP"]
    assert baselines(baseline="N") == ["N", None, "N", "N", "N"]
    assert baselines(rows=["one-shot", "N+HN"]) == [None, None]


def test_seeds_repeat_only_the_rows_that_train():
    table = rows("choo_table6", seeds=["3", "4", "4"])
    assert not table["I"].repeats
    assert list(table["M"].repeats) == [3, 4]
    assert stages(table["M"])["train_streams"].settings["stream_training"]["seed"] == 3
    repeated = [name for name, row in rows("compare", seeds=[0, 1]).items() if row.repeats]
    assert repeated == ["wang", "chain"]


def test_a_null_from_the_command_line_is_no_word():
    assert plan(cluster={"partition": "null"}).run.cluster.partition is None


def test_track_is_not_logged_with_settings_that_it_ignores():
    other = rows("compare", budget="smoke", weights="train", roles={"proposals": "openmmlab"})
    assert used_settings(other["track"]) == used_settings(rows("compare")["track"])


def test_a_job_outside_the_plan_is_named():
    with pytest.raises(VosflowError, match="makes no table 'compare' on demo"):
        Graph(plan(dataset="davis2016")).job("demo", "table", "compare")


def test_a_training_that_lacks_its_data_is_named(tmp_path):
    (tmp_path / "clip.mp4").write_text("")
    graph = Graph(plan(dataset="videos", data=tmp_path, weights={"streams": "train"}))
    with pytest.raises(VosflowError, match=r"need train_streams, on davis2016.*holds no DAVIS"):
        check_inputs(graph)


def test_a_sweep_is_a_row_for_each_value(own):
    sweep = {"setting": "instances.kalman.min_iou", "values": [0.1, 0.5]}
    found = rows("mine", **own(set={"crf": {"enabled": False}}, sweep=sweep))
    assert list(found) == ["min_iou=0.1", "min_iou=0.5"]
    last = found["min_iou=0.5"]
    assert (last.settings.instances.kalman.min_iou, last.settings.crf.enabled) == (0.5, False)
    assert last.baseline == "min_iou=0.1"


@pytest.mark.parametrize(
    ("content", "overrides", "message"),
    [
        ({"rows": {"a": {"builds_on": "bb"}, "b": None}}, {}, "Did you mean 'b'"),
        ({"rows": {"a": {"published": {"J_mean": 81.6}}}}, {}, "as a fraction"),
        ({"rows": {"a": {"published": {"J_mean": None}}}}, {}, "published.J_mean: "),
        ({"rows": {"a": {"masks": "m", "set": {"method": "wang"}}}}, {}, "takes no `set`"),
        ({"sweep": {"setting": "crf.iteration", "values": [1]}}, {}, "Did you mean 'iterations'"),
        ({"rows": {"one": None}}, {"baseline": "ome"}, "Did you mean 'one'"),
        ({"rows": {"a": None, "a, b": None}}, {"baseline": "x"}, "Choose from: 'a', 'a, b'."),
        ({"rows": {"one": None}}, {"rows": "wang"}, "mine has none of the rows"),
        ({"rows": {"one": None}}, {"roles": {"flow": "nowhere"}}, "a folder of .flo files"),
        ({"rows": {"one": None}}, {"roles": {"semantic": "my:Class"}}, "none of: portable"),
    ],
)
def test_a_mistake_is_named(own, content, overrides, message):
    with pytest.raises(VosflowError, match=message):
        plan("mine", **own(**content), **overrides)


def test_a_table_as_people_save_it_plans_as_a_clean_one(tmp_path):
    def digests(text, encoding="utf-8", newline="\n"):
        (tmp_path / "mine.yaml").write_text(text, encoding, newline=newline)
        return {name: row.scores.digest for name, row in rows("mine", experiments=tmp_path).items()}

    text = "title: é\nsweep: {{setting: motion.noise, values: [{}]}}\nrows:\n  {}:\n    masks: {}\n"
    clean = digests(text.format("0.0001", "'no'", Path.home() / "masks"))
    assert digests(text.format("1e-4", "no", "~/masks"), "utf-8-sig", "\r\n") == clean
    with pytest.raises(VosflowError, match="Save it as UTF-8"):
        digests(text.format(1, "a", "b"), "utf-16")
    with pytest.raises(VosflowError, match="repeats a key on line 4"):
        digests("title: T\nrows:\n  a:\n  a: {set: {method: wang}}\n")
