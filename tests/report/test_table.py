import pandas as pd
import pytest

from vosflow.report.record import TABLE_SUFFIXES, TableRecord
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
        "published_J_mean": 0.816,
        "published_F_mean": 0.797,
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
    assert header[-4:] == ["J&F", "T", "Published J", "Published F"]
    assert " ".join(wang) == "wang 81.6 100.0 0.0 70.0 90.0 -2.5 75.8 25.0 81.6 79.7"
    assert track[-3:] == ["–", "–", "–"]
    assert path.read_text().startswith("# Methods compared\n")
    assert path.read_text().endswith("\n- Portable models.\n- Two cores.\n")


def test_latex_prints_the_same(written):
    text = written(".tex").read_text()
    assert r"\caption{Methods compared}" in text
    assert r"J\&F & T & Published J & Published F \\" in text
    assert r"wang & 81.6 & 100.0 & 0.0 & 70.0 & 90.0 & -2.5 & 75.8 & 25.0 & 81.6 & 79.7 \\" in text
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
