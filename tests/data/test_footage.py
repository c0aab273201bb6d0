"""Users' videos and frame folders give the frames that a clean file gives, or a clear message."""

from fractions import Fraction

import av
import numpy as np
import pytest
from clips import FRAMES, TRUTH, save_video
from PIL import ExifTags, Image

from vosflow.data.footage import lay_out
from vosflow.data.images import Frames
from vosflow.data.video import read_video, write_video
from vosflow.errors import VosflowError
from vosflow.export import write_overlay

LONG = [FRAMES[index % 6] for index in range(50)]


@pytest.fixture
def read(defaults, tmp_path):
    def run(source):
        folder = tmp_path / "laid out"
        footage = lay_out(source, folder, defaults.footage)
        return footage, list(Frames(footage.sequence("", folder).frames))

    return run


def assert_same(frames, expected):
    assert np.shape(frames) == np.shape(expected)
    assert abs(np.subtract(frames, expected, dtype=int)).mean((1, 2, 3)).max() < 5


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.MOV", {"codec": "libx265"}),
        ("a.mkv", {}),
        ("a.avi", {"codec": "mpeg4"}),
        ("h264.avi", {}),
        ("a.webm", {"codec": "libvpx-vp9"}),
        ("a.ts", {}),
        ("ten bits.mp4", {"pixels": "yuv420p10le"}),
        ("longer sound.mp4", {"sound": 2}),
        ("longer sound.mkv", {"sound": 2}),
        ("""file:é 'a' "b" {c} %d.mp4""", {}),
    ],
)
def test_every_frame_of_a_video_is_read(read, tmp_path, name, options):
    assert_same(read(save_video(tmp_path / name, FRAMES, **options))[1], FRAMES)


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("turn", [0, 90, 180, -90])
def test_a_phones_video_comes_out_upright(read, tmp_path, turn, mirror):
    # A player turns the stored frame anticlockwise, and then mirrors it.
    stored = [np.rot90(frame[:, ::-1] if mirror else frame, -turn // 90) for frame in FRAMES]
    assert_same(read(save_video(tmp_path / "a.mp4", stored, turn=turn, mirror=mirror))[1], FRAMES)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_neither_drops_nor_repeats_frames(read, tmp_path, name):
    times = [0, 10, 20, 900, 940, 2000]
    footage, frames = read(save_video(tmp_path / name, FRAMES, times=times))
    assert_same(frames, FRAMES)
    assert footage.seconds == pytest.approx(np.divide(times, 1000), abs=0.001)


def test_an_avis_frames_are_evenly_timed(read, tmp_path):
    footage, _ = read(save_video(tmp_path / "h264.avi", [FRAMES[0]] * 12))
    assert np.diff(footage.seconds) == pytest.approx(0.04)


def test_the_main_track_is_read_and_not_a_preview_before_it(read, tmp_path):
    with av.open(tmp_path / "a.mkv", "w") as container:
        tracks = {container.add_stream("libx264", 25): some for some in (FRAMES[:1], FRAMES)}
        for stream in tracks:
            stream.cctx.height, stream.cctx.width = FRAMES[0].shape[:2]
        stream.disposition = av.stream.Disposition.default
        for stream, frames in tracks.items():
            for frame in [*(av.VideoFrame.from_ndarray(each, "rgb24") for each in frames), None]:
                container.mux(stream.encode(frame))
    assert len(read(tmp_path / "a.mkv")[1]) == len(FRAMES)


def test_an_overlay_states_its_colour_matrix(tmp_path):
    write_video(tmp_path / "a.mp4", [(0, FRAMES[0])], FRAMES[0].shape[:2])
    with av.open(tmp_path / "a.mp4") as container:
        assert next(container.decode()).colorspace == av.video.reformatter.Colorspace.ITU601
    assert_same([each.frame for each in read_video(tmp_path / "a.mp4")], FRAMES[:1])


@pytest.mark.parametrize(
    ("stored", "turn", "shown"),
    [(None, 0, 1), (Fraction(32, 27), 0, 32 / 27), (Fraction(4, 3), 90, 3 / 4)],
)
def test_an_overlay_plays_in_its_videos_proportions(read, tmp_path, stored, turn, shown):
    footage, _ = read(save_video(tmp_path / "a.mp4", FRAMES, pixel_aspect=stored, turn=turn))
    masks = [np.rot90(mask, turn // 90).copy() for mask in TRUTH]
    write_overlay(tmp_path / "b.mp4", footage.sequence("", tmp_path / "laid out"), masks, footage)
    with av.open(tmp_path / "b.mp4") as container:
        assert float(container.streams.video[0].sample_aspect_ratio) == pytest.approx(shown)


def test_odd_sizes_are_kept_and_their_overlay_plays(read, tmp_path):
    odd = [frame[:239, :431] for frame in FRAMES]
    footage, frames = read(save_video(tmp_path / "a.mp4", odd, pixels="yuv444p"))
    assert_same(frames, odd)
    times = [0, 0.1, 0.1, 0.5, 0.6, 2]
    write_video(tmp_path / "b.mp4", zip(times, frames, strict=True), footage.shape)
    written = list(read_video(tmp_path / "b.mp4"))
    assert [each.seconds for each in written] == pytest.approx(times, abs=0.001)
    assert written[0].frame.shape == (240, 432, 3)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("index first.mp4", {"movflags": "faststart"}),
        ("a.mkv", {}),
        ("a.webm", {"codec": "libvpx"}),
        ("a.avi", {"codec": "mpeg4"}),
    ],
)
@pytest.mark.parametrize("share", [0, 0.3, 0.8])
def test_a_truncated_video_is_refused(read, tmp_path, name, options, share):
    path = save_video(tmp_path / name, LONG, **options)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(VosflowError, match="cut short"):
        read(path)


@pytest.mark.parametrize("name", ["notes.txt", "a.mp4", "list.ffconcat"])
def test_a_file_that_is_no_video_is_refused(read, tmp_path, name):
    save_video(tmp_path / "other.mp4", FRAMES)
    (tmp_path / name).write_text("ffconcat version 1.0\n" + "file other.mp4\n" * 200)
    with pytest.raises(VosflowError, match="not a video"):
        read(tmp_path / name)


def test_frames_come_in_a_persons_order_and_without_stray_files(read, tmp_path):
    names = ["frame_2.JPG", "Frame_3.png", "frame_09.Bmp", "frame_10.jpeg", "frame_11.PNG"]
    folder = tmp_path / """é 'a' "b" {c} [d]"""
    folder.mkdir()
    for name, frame in zip(names, FRAMES, strict=False):
        Image.fromarray(frame).save(folder / name, quality=100, subsampling=0)
    for stray in (".DS_Store", "._frame_2.JPG", "Thumbs.db", "notes.txt"):
        (folder / stray).write_text("stray")
    assert_same(read(folder)[1], FRAMES[:5])


def test_grey_transparent_and_turned_frames(read, tmp_path):
    image = Image.fromarray(FRAMES[0])
    image.convert("L").save(tmp_path / "1.png")
    image.convert("RGBA").save(tmp_path / "2.png")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.rotate(90, expand=True).save(tmp_path / "3.jpg", exif=exif, quality=100, subsampling=0)
    assert_same(read(tmp_path)[1], [np.array(image.convert("L").convert("RGB")), *[FRAMES[0]] * 2])


def test_arrays_may_be_grey_or_rgba_and_come_from_a_generator(read):
    grey, rgba = FRAMES[0][..., 0], np.dstack([FRAMES[0], FRAMES[0][..., 0]])
    assert_same(read(iter([grey, rgba]))[1], [np.dstack([grey] * 3), FRAMES[0]])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([], "no frames"),
        ([FRAMES[0] / 255], "uint8"),
        (FRAMES[0], "each side"),
        ([FRAMES[0], FRAMES[1][:100]], "Frame 1 is 432×100, but the first frame is 432×240"),
        ("nowhere.mp4", "There is no nowhere.mp4"),
    ],
)
def test_bad_input_is_named(read, source, message):
    with pytest.raises(VosflowError, match=message):
        read(source)


def test_a_clock_that_is_stated_as_the_rate_does_not_count_towards_the_limit(read, tmp_path):
    video = save_video(tmp_path / "screen.mkv", FRAMES[:2], times=[0, 200_000], rate=1000)
    assert_same(read(video)[1], FRAMES[:2])


def test_bad_folders_are_named(read, tmp_path):
    with pytest.raises(VosflowError, match="has no frames"):
        read(tmp_path)
    Image.fromarray(FRAMES[0]).save(tmp_path / "1.png")
    Image.fromarray(FRAMES[0][:100]).save(tmp_path / "2.png")
    with pytest.raises(VosflowError, match=r"2\.png is 432×100"):
        read(tmp_path)
    Image.fromarray(FRAMES[0]).save(tmp_path / "1.jpg")
    with pytest.raises(VosflowError, match="the same name"):
        read(tmp_path)
