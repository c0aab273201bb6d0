import json
from contextlib import suppress

import numpy as np
import pytest
from fbms_layout import write_sequence
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vosflow.cli import main
from vosflow.data.annotated import read_annotated
from vosflow.data.datasets import caveats, load_sequences
from vosflow.data.fbms import read_definition
from vosflow.data.masks import write_mask
from vosflow.errors import VosflowError

FRAMES = [np.zeros((4, 5, 3), np.uint8)] * 4
LEVELS = np.tile([0, 20, 30, 110, 255], (4, 1))
DEFINITION = "FBMS/Testset/grey/GroundTruth/greyDef.dat"


@pytest.fixture
def data(tmp_path):
    write_sequence(tmp_path / "FBMS/Testset/grey", FRAMES, {0: LEVELS, 3: LEVELS})
    write_sequence(tmp_path / "FBMS/Testset/hue", FRAMES, {2: LEVELS == 255}, colour=True)
    return tmp_path


def load(data, **thresholds):
    return load_sequences("fbms", data, "test", (), thresholds)


def test_frames_come_in_the_lists_order_and_all_annotated_ones_are_scored(data):
    grey, hue = load(data)
    assert [frame.name for frame in grey.frames] == [f"grey{n}.jpg" for n in (9, 10, 11, 12)]
    assert (grey.scored, hue.scored) == ([0, 3], [2])
    assert load(data / "FBMS") == [grey, hue]
    assert "2 of the 30 test sequences" in caveats("fbms", data, "val", [grey, hue])[0]


def test_any_name_is_a_sequence(tmp_path):
    name = "-é 'a' $(b) {c} [1].d"
    write_sequence(tmp_path / "Testset" / name, FRAMES, {1: LEVELS})
    (sequence,) = load(tmp_path)
    assert (sequence.name, sequence.mask_names[1]) == (name, f"{name}10.png")
    assert read_annotated(sequence, 1)[1].any()


@pytest.mark.parametrize(
    ("thresholds", "first"), [({}, 2), ({"grey": 0.4}, 3), ({"grey": 0.05}, 1)]
)
def test_grey_masks_are_cut_at_a_threshold_and_colour_masks_are_on_white(data, thresholds, first):
    grey, hue = load(data, **thresholds)
    assert read_annotated(grey, 0)[1][0].tolist() == [column >= first for column in range(5)]
    assert np.array_equal(read_annotated(hue, 2)[1], LEVELS == 255)


def test_lists_as_windows_saves_them_and_hidden_files_change_nothing(data):
    clean = load(data)
    for file in [*data.rglob("*.dat"), *data.rglob("*.bmf")]:
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b" \r\n") + b"\r\n")
        file.with_name(f"._{file.name}").write_bytes(b"\0")
    assert load(data) == clean


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        (DEFINITION, lambda text: text[:-40], "does not list the annotated frames"),
        (DEFINITION, lambda text: text.replace("\n3\n", "\n4\n"), "annotates frame 4"),
        (DEFINITION, lambda text: text.replace("\n3\n", "\n0\n"), "does not list the annotated"),
        ("FBMS/Testset/hue/hue.bmf", lambda text: text[:-10], "does not list the frames"),
        ("FBMS/Testset/hue/hue.bmf", lambda text: text.replace("11", "77"), "hue77.jpg is missing"),
    ],
)
def test_a_damaged_list_is_named(data, file, damage, message):
    (data / file).write_text(damage((data / file).read_text()))
    with pytest.raises(VosflowError, match=message):
        load(data)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(start=st.integers(0, 200), length=st.integers(0, 30), junk=st.binary(max_size=12))
def test_a_mangled_definition_is_read_or_refused(data, start, length, junk):
    whole, file = (data / DEFINITION).read_bytes(), data / "mangled.dat"
    file.write_bytes(whole[:start] + junk + whole[start + length :])
    with suppress(VosflowError):
        assert set(read_definition(file, 4)) <= set(range(4))


def test_the_f_score_by_hand(data, capsys):
    # grey: two of three true columns, and one false. hue: nothing, which counts as precise.
    masks = {"grey/grey9": [1, 0, 0, 1, 1], "grey/grey12": [1, 0, 0, 1, 1], "hue/hue11": [0] * 5}
    for name, columns in masks.items():
        (data / "masks" / name).parent.mkdir(parents=True, exist_ok=True)
        write_mask(data / f"masks/{name}.png", np.tile(columns, (4, 1)) > 0)
    assert not main(["evaluate", f"{data}/masks", "--dataset=fbms", f"--data={data}", "--json"])
    scores = json.loads(capsys.readouterr().out)
    assert scores["J_mean"] == pytest.approx(1 / 4)
    assert scores["sequences"]["grey"]["F_score"] == pytest.approx(2 / 3)
    assert (scores["region_precision"], scores["region_recall"]) == pytest.approx((5 / 6, 1 / 3))
    assert scores["F_score"] == pytest.approx(10 / 21)


def test_the_real_sequences(real_data):
    sequences = load_sequences("fbms", real_data, "train", ())
    found = {s.name: (len(s.frames), len(s.scored)) for s in sequences}
    assert found.items() >= {"cars2": (30, 4), "horses03": (240, 13), "marple8": (72, 7)}.items()
    for sequence in sequences:
        assert 0.01 < read_annotated(sequence, sequence.scored[1])[1].mean() < 0.6
