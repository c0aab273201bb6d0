"""Oversized input is refused from its header: with too little memory to decode it."""

import os
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from clips import save_video
from PIL import Image

from vosflow.data.limits import MAX_ARCHIVE_BYTES, MAX_FRAMES, MAX_TEXT_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")

CAPPED = """
import resource, sys
from pathlib import Path
import av, numpy, psutil
from vosflow import VosflowError
from vosflow.data import download, fbms
from vosflow.data.footage import lay_out
from vosflow.data.masks import read_mask
from vosflow.pipeline.stages.given_flow import read_flo
from vosflow.settings.loading import load_settings

path, settings = Path(sys.argv[1]), load_settings().footage
read = lambda source: lay_out(source, path.with_name("out"), settings)
cap = psutil.Process().memory_info().vms + 150 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    eval(sys.argv[2])
except (VosflowError, download.BadZipFile) as error:
    print(error)
"""


def refusal(call, path):
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, path, call], capture_output=True, text=True
    )
    assert not done.returncode, done.stderr
    return done.stdout


@pytest.mark.parametrize(("side", "message"), [(9000, "is 9000×9000"), (20_000, "is huge")])
def test_a_large_image(tmp_path, side, message):
    Image.new("1", (side, side)).save(tmp_path / "0.png")
    assert message in refusal("read(path.parent)", tmp_path / "0.png")
    assert message in refusal("read_mask(path)", tmp_path / "0.png")


def test_a_wide_video(tmp_path):
    video = save_video(tmp_path / "a.mp4", [np.zeros((32, 8200, 3), np.uint8)])
    assert "is 8200×32. Shrink it" in refusal("read(path)", video)


def test_a_long_video(tmp_path):
    frames = [np.zeros((32, 32, 3), np.uint8)] * 2
    video = save_video(tmp_path / "a.mkv", frames, times=[0, 41 * MAX_FRAMES])
    assert "more than 100,000 frames" in refusal("read(path)", video)


@pytest.mark.parametrize(
    ("shape", "message"), [((10**6, 32, 32), "100,000 frames"), ((1, 10**5, 10**5), "Shrink it")]
)
def test_large_arrays(tmp_path, shape, message):
    assert message in refusal(f"read(numpy.broadcast_to(numpy.uint8(0), {shape}))", tmp_path / "a")


def test_a_folder_of_too_many_frames(tmp_path):
    for number in range(MAX_FRAMES + 1):
        os.close(os.open(tmp_path / f"{number}.jpg", os.O_CREAT))
    assert "more than 100,000 frames" in refusal("read(path)", tmp_path)


def test_a_large_flow(tmp_path):
    (tmp_path / "0.flo").write_bytes(struct.pack("<4sii", b"PIEH", 50_000, 40_000))
    assert "is 50000×40000" in refusal("read_flo(path)", tmp_path / "0.flo")


def test_a_large_definition(tmp_path):
    (file := tmp_path / "Def.dat").touch()
    os.truncate(file, 10 * MAX_TEXT_BYTES)
    assert "is over 50 MB" in refusal("fbms.read_definition(path, 1)", file)


def test_a_zip_that_would_unpack_to_too_much(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("DAVIS/a", "")
        archive.infolist()[0].file_size = MAX_ARCHIVE_BYTES + 1
    assert "over 50 GB" in refusal("download._unzip(path, path.with_name('out'))", archive.filename)
    assert not list(tmp_path.iterdir())
