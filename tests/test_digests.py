import json
import math

from hypothesis import assume, given
from hypothesis import strategies as st

from vosflow.files import digest, file_digest
from vosflow.pipeline.artifacts import Artifact

SCALARS = st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.floats(0, math.tau)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3), max_leaves=4)
SETTINGS = st.dictionaries(st.text(max_size=3), VALUES, max_size=4)


@given(SETTINGS)
def test_a_digest_survives_reordering_and_a_trip_through_json(settings):
    assert digest(dict(reversed(settings.items()))) == digest(settings)
    assert digest(json.loads(json.dumps(settings))) == digest(settings)


@given(SETTINGS, SETTINGS)
def test_other_settings_rename_a_stage_and_those_after_it(first, second):
    assume(first != second)
    flows = [Artifact(stage="flow", settings=each) for each in (first, second)]
    motions = [Artifact(stage="motion", settings={}, inputs={"flow": flow}) for flow in flows]
    assert len({artifact.digest for artifact in flows + motions}) == 4
    assert Artifact.model_validate_json(motions[0].model_dump_json()).digest == motions[0].digest


@given(st.integers(0, 2**21))
def test_any_byte_of_a_file_counts(tmp_path_factory, place):
    file, content = tmp_path_factory.getbasetemp() / "digested", bytearray(2**21 + 1)
    file.write_bytes(content)
    before, content[place] = file_digest(file), 1
    file.write_bytes(content)
    assert file_digest(file) != before
