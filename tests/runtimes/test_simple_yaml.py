import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sevenfold.runtimes.simple_yaml import simple_mapping

WORDS = [*"a é 部 : # ' \" \\ - [ { & * 0 7 . Yes true null 2026-02-30 2026-12-01".split(" "), " "]
WORDS += ["T10:20:30.400Z", "\t", "\r", "\x85", "12345678-1234-1234-1234-123456789012"]
VALUES = st.lists(st.sampled_from(WORDS), max_size=3).map("".join)
STARTS = st.sampled_from(["name: ", "name: a", "meta:", "  type: ", "  b: a", " c: ", "On: ", ""])
SOURCES = st.lists(st.tuples(STARTS, VALUES).map("".join), max_size=3).map("\n".join)


@settings(max_examples=400)
@given(SOURCES)
@example("name: pump\nmeta:\n  modified: 2026-12-01T10:20:30.400Z\n  n: 7\nempty:\n")
def test_what_it_reads_is_what_pyyaml_reads(source):
    if (found := simple_mapping(source)) is not None:
        assert repr(found) == repr(yaml.safe_load(source))


def test_usual_front_matter_needs_no_pyyaml():
    source = 'name: pump\ndescription: "Use when: it stalls"\nmetadata:\n  type: project\n'
    assert simple_mapping(source) == yaml.safe_load(source)
