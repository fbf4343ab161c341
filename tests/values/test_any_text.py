from datetime import UTC, datetime
from itertools import pairwise
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from nightwiki.model.value import ValueType
from nightwiki.values import Clock, comparable, derivable, find_values, make_value, same_value

WORDS = """0 00 1 2 12 24 29 31 99 999 2026 0000 9999 1.5 1,000 3/4 2026-02-31 February may Fri next last the of in ago
from to end week years business days month half a one million third th st am pm ET UTC+14 noon $ € % k m h v x Q4 per
today ٣ ² İ ß"""
PIECES = st.sampled_from([*WORDS.split(), "9" * 5000, *"-/.:,('\n\0"]) | st.text(max_size=3)
TEXTS = st.lists(st.tuples(PIECES, st.sampled_from([" ", " ", ""])).map("".join), max_size=8).map("".join)
MOMENTS = st.datetimes(
    datetime.fromisoformat("1970-01-01"), datetime.fromisoformat("2100-01-01"), timezones=st.just(UTC)
)
CLOCKS = st.builds(Clock, MOMENTS, st.sampled_from([None, "dmy", "mdy"]))


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(TEXTS, CLOCKS)
def test_any_text_is_read_without_error(text, clock):
    found = find_values(text, clock)
    assert all(0 <= one.start < one.end <= len(text) for one in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
    made = [value for type in get_args(ValueType) if (value := make_value(type, text, clock))]
    values = [*made, *(one.value for one in found)]
    for a in values:
        derivable(a, [(text, clock)])
        for b in values:
            assert same_value(a, b) == same_value(b, a)
            assert comparable(a, b) or not same_value(a, b)
