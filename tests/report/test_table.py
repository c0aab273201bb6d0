import pandas as pd
import pytest

from vosflow.report.record import TABLE_SUFFIXES, Change, TableRecord
from vosflow.report.table import write_table


@pytest.fixture
def written(table, tmp_path):
    """Write the table as it now stands, and give the path of one of its files."""

    def path(suffix):
        write_table(table, tmp_path)
        return tmp_path / f"compare{suffix}"

    return path


def markdown_cells(path):
    header, _, *rows = (line for line in path.read_text().splitlines() if line.startswith("|"))
    return [[cell.strip() for cell in line[1:-1].split(" | ")] for line in [header, *rows]]


def test_the_files_are_those_of_the_suffixes(table, tmp_path):
    write_table(table, tmp_path)
    assert set(tmp_path.iterdir()) == {tmp_path / f"compare{suffix}" for suffix in TABLE_SUFFIXES}


def test_the_json_is_the_record(table, written):
    assert TableRecord.model_validate_json(written(".json").read_text()) == table


def test_the_csv_holds_fractions_then_provenance(table, written):
    frame = pd.read_csv(written(".csv"))
    assert list(frame.columns[:9]) == ["row", *table.rows[0].scores]
    wang, track = frame.to_dict("records")
    assert wang == {
        "row": "wang",
        **table.rows[0].scores,
        "dataset": "davis2016",
        "split": "val",
        "synthetic": False,
        "sequences": 2,
        "commit": "c0ffee",
        "digest": "d1",
        "comparable": True,
        "published_J_mean": 0.816,
        "difference_J_mean": pytest.approx(0.00049),
        "published_F_mean": 0.797,
        "difference_F_mean": pytest.approx(-0.097),
    }
    assert pd.isna(track["T_mean"])
    assert pd.isna(track["published_J_mean"])


def test_each_row_and_sequence_has_a_line(written):
    frame = pd.read_csv(written(".sequences.csv"), index_col=["row", "sequence"])
    assert len(frame) == 4
    assert frame.loc["track", "J_mean"].to_dict() == {"bear": 0.81649, "car-turn": 0.5}


def test_markdown_prints_percentages_beside_the_published_ones(written):
    path = written(".md")
    header, wang, track = markdown_cells(path)
    assert header[:5] == ["Row", "J mean", "Published J", "Diff. J", "J recall"]
    assert " ".join(wang) == "wang 81.6 81.6 +0.0 100.0 0.0 70.0 79.7 -9.7 90.0 -2.5 75.8 25.0"
    assert track[1:4] == ["81.6", "–", "–"]
    assert path.read_text().startswith("# Methods compared\n")
    assert path.read_text().endswith("\n- Portable models.\n- Two cores.\n")


def test_latex_prints_the_same(written):
    text = written(".tex").read_text()
    assert r"\caption{Methods compared}" in text
    assert r"Diff. F & F recall & F decay & J\&F & T \\" in text
    assert r"wang & 81.6 & 81.6 & +0.0 & 100.0 & 0.0 & 70.0 & 79.7 & -9.7 & 90.0 & -2.5 &" in text
    assert text.endswith("Portable models.\nTwo cores.\n\\end{table*}\n")


def test_with_nothing_published_t_is_the_last_column_even_if_empty(table, written):
    del table.rows[0]
    header, track = markdown_cells(written(".md"))
    assert (header[-1], track[-1]) == ("T", "–")


def test_synthetic_data_is_labelled_everywhere(table, written):
    table.synthetic = True
    for suffix in (".md", ".tex"):
        assert "Methods compared (synthetic data)" in written(suffix).read_text()
    for suffix in (".csv", ".sequences.csv"):
        assert pd.read_csv(written(suffix))["synthetic"].all()


def test_users_text_stays_text(table, written):
    row = table.rows[0]
    table.title = row.name = text = '=é,"|$'
    table.notes, row.sequences = [text], {text: row.scores}
    assert written(".md").read_text(encoding="utf-8").count(r'=é,"\|\$') == 3
    assert written(".tex").read_text(encoding="utf-8").count(r'=é,"\textbar{}\$') == 3
    assert pd.read_csv(written(".csv"))["row"][0] == f"'{text}"
    assert pd.read_csv(written(".sequences.csv"))["sequence"][0] == f"'{text}"


def test_on_other_data_no_difference_is_given(table, written):
    table.comparable, table.quoted = False, {"OSVOS": {"J_mean": 0.798}}
    text = written(".md").read_text()
    assert "Published† J" in text
    assert "not run here, and not comparable" in text
    assert "Diff." not in text
    frame = pd.read_csv(written(".csv"))
    assert frame["row"].tolist() == ["wang", "track"]
    assert not frame["comparable"][0]
    assert frame.filter(like="difference").empty


def test_a_change_with_its_interval_and_a_spread_over_seeds(table, written):
    table.columns = ["JF_mean"]
    table.rows[1].change = Change(baseline="wang", mean=0.012, interval=(-0.003, 0.02))
    table.rows[1].seeds = {seed: {"JF_mean": 0.7 + seed / 100} for seed in range(3)}
    header, _, track = markdown_cells(written(".md"))
    assert header == ["Row", "J&F", "Change in J&F", "From"]
    assert track == ["track", "75.8 ± 1.0", "+1.2 (-0.3 to +2.0)", "wang"]
    line = pd.read_csv(written(".csv")).iloc[1]
    assert line[["change", "change_low", "change_high"]].tolist() == [0.012, -0.003, 0.02]
    assert line["spread_JF_mean"] == pytest.approx(0.01)


def test_an_interval_just_below_zero_does_not_seem_to_hold_it(table, written):
    table.rows[1].change = Change(baseline="wang", mean=-0.0007, interval=(-0.001, -0.0003))
    assert markdown_cells(written(".md"))[2][-2] == "-0.1 (-0.1 to -0.0)"


def test_one_row_with_many_published_measures_runs_down_the_page(table, written):
    del table.rows[1]
    table.rows[0].published |= {"J_recall": 0.9, "T_mean": 0.2}
    header, *lines = markdown_cells(written(".md"))
    assert header == ["Measure", "wang", "Published", "Diff."]
    assert lines[-2:] == [["J&F", "75.8", "–", "–"], ["T", "25.0", "20.0", "+5.0"]]


def test_times_are_shown_by_stage_and_never_subtracted(table, written):
    table.columns, table.stage_times = ["seconds_per_frame"], True
    table.rows[0].published = {"seconds_per_frame": 0.7}
    table.rows[0].stage_seconds = {"flow": 0.5, "crf": 1.0}
    lines = markdown_cells(written(".md"))
    assert ["wang", "1.50", "0.70"] in lines
    assert ["wang", "0.500", "1.000"] in lines
    assert pd.read_csv(written(".csv"))["seconds_crf"][0] == 1
