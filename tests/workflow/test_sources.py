import shutil

from project import SEQUENCE

UNTIL_FLOW = ("--until", "flow")


def test_without_data_the_demo_set_is_generated(fresh):
    (fresh.root / "quick.yaml").write_text("shards: 1")
    assert fresh.run(*UNTIL_FLOW).rules == {"dataset", "flow"}
    assert fresh.written_since({}) == {("flow", "astronaut-sky"), ("flow", "cup-grass")}

    before = fresh.archives()
    (fresh.results / "data/DAVIS/JPEGImages/480p/cup-grass/00003.jpg").unlink()
    assert "dataset" in fresh.run(*UNTIL_FLOW).rules
    assert fresh.archives() == before


def test_without_data_davis_is_downloaded_and_a_broken_download_is_not_kept(
    fresh, tmp_path, served
):
    archive = tmp_path / "DAVIS-data.zip"
    shutil.make_archive(archive.with_suffix(""), "zip", fresh.davis.parent)
    whole = archive.read_bytes()
    data = fresh.root / "results/davis2016/data/DAVIS"
    config = f"{{dataset: davis2016, downloads: {{davis2016: '{served}/{archive.name}'}}}}"
    (fresh.root / "quick.yaml").write_text(config)

    archive.write_bytes(whole[: len(whole) // 2])
    assert "Could not download" in fresh.attempt(*UNTIL_FLOW).output
    assert not data.exists()

    archive.write_bytes(whole)
    fresh.run(*UNTIL_FLOW)
    assert list(fresh.root.glob(f"results/davis2016/artifacts/flow/*/{SEQUENCE}.npz"))
    assert not fresh.run(*UNTIL_FLOW).rules
