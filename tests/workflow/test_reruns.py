import os

from PIL import Image
from project import PUBLISHING, SEQUENCE

STAGES = [
    "flow",
    "motion",
    "proposals",
    "pseudo_truth",
    "hard_negatives",
    "adaptation",
    "crf",
    "scores",
]
FROM_CRF = {"crf", "scores", "masks", *PUBLISHING}


def append_comment(project, module):
    with (project.root / "src/vosflow" / module).open("a") as file:
        file.write("# edited\n")


def test_a_second_run_does_nothing(project):
    before = project.archives()
    assert "Nothing to be done" in project.run().output
    assert project.archives() == before


def test_a_config_file_as_windows_saves_it_changes_nothing(project):
    file = project.root / "quick.yaml"
    text = f"# é\n{file.read_text()}motion: {{noise: 3e-1}}\nresults: ~/results\n"
    file.write_text(text, "utf-8-sig", newline="\r\n")
    assert not project.run("-n", environment={"HOME": str(project.root)}).rules


def test_a_changed_setting_reruns_from_its_stage_and_switching_back_restores_the_table(project):
    first, first_masks, before = project.table(), project.masks(), project.archives()
    assert project.run(crf="{enabled: false}").rules == FROM_CRF
    assert {stage for stage, _ in project.written_since(before)} == {"crf", "scores"}
    assert project.table().loc["wang", "J_mean"] != first.loc["wang", "J_mean"]

    before = project.archives()
    assert project.run().rules == {"masks", *PUBLISHING}
    assert project.archives() == before
    assert project.table().equals(first)
    assert project.masks() == first_masks
    assert len(list(project.results.glob("artifacts/tables/*/compare.csv"))) == 2


def test_a_changed_frame_redoes_its_sequence_alone(project):
    frame = project.davis / f"JPEGImages/480p/{SEQUENCE}/00002.jpg"
    times, before = frame.stat(), project.archives()
    Image.open(frame).save(frame, quality=60)
    os.utime(frame, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert f"{SEQUENCE}: changed frames" in project.run("--omit-from", "mlflow").output
    assert project.written_since(before) == {(stage, SEQUENCE) for stage in STAGES}


def test_a_changed_annotation_redoes_only_the_scores(project):
    Image.new("L", (432, 240)).save(project.davis / f"Annotations/480p/{SEQUENCE}/00001.png")
    assert project.run("-n").rules == {"scores", *PUBLISHING}


def test_a_changed_module_reruns_the_stages_that_import_it(project):
    append_comment(project, "wang/losses.py")
    before = project.archives()
    assert project.run("--omit-from", "mlflow").rules >= {"adaptation", "crf", "table"}
    assert {stage for stage, _ in project.written_since(before)} == {"adaptation", "crf", "scores"}


def test_ignore_code_changes_keeps_results_and_the_footer_says_so(project):
    append_comment(project, "geometry.py")
    assert project.run("--until", "table", ignore_code_changes=True).rules == {"table"}
    assert "earlier code" in (project.results / "tables/compare.md").read_text()
    assert "flow" in project.run("-n").rules


def test_a_lost_artifact_is_rebuilt(project):
    (archive,) = project.results.glob(f"artifacts/crf/*/{SEQUENCE}.npz")
    first, before = project.table(), project.archives()
    archive.unlink()
    assert project.run("--omit-from", "mlflow").rules == FROM_CRF - {"mlflow", "compare"}
    # It comes out the same, so the scores that were made from it stand.
    assert project.written_since(before) == {("crf", SEQUENCE)}
    assert project.table().equals(first)


def test_a_lost_mask_or_table_is_published_again(project, finished):
    (project.results / f"masks/wang/{SEQUENCE}/00001.png").unlink()
    (project.results / "tables/compare.csv").write_text("row\n")
    project.run("--omit-from", "mlflow")
    assert project.masks() == finished.masks()
    assert project.table().equals(finished.table())


def test_more_shards_than_before_compute_nothing(project):
    before = project.archives()
    project.run("--omit-from", "mlflow", shards=3)
    assert project.archives() == before


def test_a_table_that_is_asked_for_by_its_path_is_never_stale(project):
    target = "results/demo/tables/compare.csv"
    assert not project.run(target, "-n").rules
    Image.new("L", (432, 240)).save(project.davis / f"Annotations/480p/{SEQUENCE}/00001.png")
    assert project.run(target).rules == {"scores", "table"}
    assert project.table().loc["wang", "J_mean"] < 0.8
