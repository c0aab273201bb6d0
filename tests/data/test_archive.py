import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from vosflow.data.archive import NOT_WHOLE, Archive, Receipt, write_archive
from vosflow.errors import VosflowError


def write(path, entries, seconds=1.0, frames="a"):
    receipt = Receipt(fingerprint={"frames": frames}, commit="c", hardware="h", seconds=seconds)
    write_archive(path, entries, lambda: receipt)
    return Archive(path)


@given(mask=arrays(bool, array_shapes(min_dims=2, max_dims=3, min_side=0, max_side=11)))
def test_masks_survive_packing(tmp_path_factory, mask):
    archive = write(tmp_path_factory.mktemp("archive") / "a.npz", [(0, {"mask": mask})])
    assert archive.read(0, "mask").dtype == bool
    assert np.array_equal(archive.read(0, "mask"), mask)


def test_frames_may_be_written_in_any_order_and_numpy_reads_them(tmp_path):
    archive = write(tmp_path / "a.npz", [(i, {"x": np.array([i])}) for i in (1, 2, 0)])
    assert [int(x[0]) for x in archive.series("x")] == [0, 1, 2]
    assert np.load(archive.path)["00002/x"] == 2


def test_identity_follows_contents_and_fingerprint_but_not_time(tmp_path):
    def identity(value, **receipt):
        return write(tmp_path / "a.npz", [(0, {"x": np.array(value)})], **receipt).identity

    assert identity(1) == identity(1, seconds=2)
    assert len({identity(1), identity(2), identity(1, frames="b")}) == 3


def test_a_failed_write_leaves_the_old_archive(tmp_path):
    def failing():
        yield 0, {"x": np.array(2)}
        raise OSError

    write(tmp_path / "a.npz", [(0, {"x": np.array(1)})])
    with pytest.raises(OSError):
        write(tmp_path / "a.npz", failing())
    assert [path.name for path in tmp_path.iterdir()] == ["a.npz"]
    assert Archive(tmp_path / "a.npz").read(0, "x") == 1


def test_no_truncated_archive_counts_as_whole(tmp_path):
    path = write(tmp_path / "a.npz", [(0, {"x": np.arange(9)})]).path
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(NOT_WHOLE):
            Archive(path)


def test_damage_inside_an_array_names_the_file(tmp_path):
    path = write(tmp_path / "a.npz", [(0, {"x": np.random.default_rng(0).random(500)})]).path
    damaged = bytearray(path.read_bytes())
    damaged[1000] ^= 1
    path.write_bytes(damaged)
    with pytest.raises(VosflowError, match=r"a\.npz is damaged\. Delete it"):
        Archive(path).read(0, "x")
