from datetime import UTC, datetime

import pytest

from nightwiki.values import Clock, derivable, find_values

CLOCK = Clock(datetime(2026, 3, 3, tzinfo=UTC))


@pytest.mark.parametrize(
    ("text", "key", "unit"),
    [
        ("the bus leaves at half past four", "16:30", ""),
        ("doors open at a quarter to nine", "08:45", ""),
        ("rest it for a quarter of an hour", "900", "duration"),
        ("we check one in four crates", "25", "%"),
        ("we meet a week tomorrow", "2026-03-11", ""),
        ("the fair is on 14.07.", "2026-07-14", ""),
        ("a ticket is Rs. 450", "450", "INR"),
        ("the limit is 2,5 km", "2500", "length"),
    ],
)
def test_a_value_as_people_say_it(text, key, unit):
    (found,) = find_values(text, CLOCK)
    assert (found.value.key, found.value.unit) == (key, unit)
    assert derivable(found.value, [(text, CLOCK)])
