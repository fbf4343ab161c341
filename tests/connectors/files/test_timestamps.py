from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.files.timestamps import AmbiguousDateError, parse_timestamps
from nightwiki.config.settings import Settings

BERLIN = Settings(timezone="Europe/Berlin")


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-05T14:30:00+0100", "2026-03-05T13:30Z", "2026-03-05 14:30", "2026/03/05 14:30:00", "05/Mar/26 2:30 PM",
        "05/mrt./26 2:30 p.m.", "5. März 2026, 14:30 Uhr", "mar. 5 mars 2026 14h30", "5 de marzo de 2026 14:30",
        "March 5th, 2026 at 8:30 AM EST", "March 5, 2026 3:30 PM (GMT+2)", "Thu, 05 Mar 2026 05:30:00 -0800",
        "5.3.2026 14.30", "46086.604166667", "46086,604166667", "1772717400", "1772717400000", "2026年3月5日 14:30",
        "2026-03-05 19:00 +05:30", "5 Mar 2026 13:30 Europe/London",
    ],
)  # fmt: skip
def test_spellings(spelling):
    assert parse_timestamps([spelling], BERLIN) == [datetime(2026, 3, 5, 13, 30, tzinfo=UTC)]


def months(values, **settings):
    return [moment and moment.month for moment in parse_timestamps(values, Settings(**settings))]


def test_one_value_settles_the_column_even_against_the_setting():
    assert months(["03/04/2026", "25/04/2026", ""], date_order="mdy") == [4, 4, None]
    assert months(["03/04/26", "4/25/26"]) == [3, 4]


def test_doubt_names_the_value_and_the_option():
    with pytest.raises(AmbiguousDateError, match=r"'03/04/2026'.*--date-order dmy\|mdy"):
        months(["04/04/2026", "03/04/2026"])
    with pytest.raises(AmbiguousDateError, match="in some rows"):
        months(["25/04/2026", "04/25/2026"])
    assert months(["03/04/2026"], date_order="mdy") == [3]


def test_what_is_no_time():
    assert months(["soon", "12", "31/02/2026", "2026-03-05 25:00", "0001-01-01", "March 2026"]) == [None] * 6


@given(st.text("0123456789/-.:+ TZapmMar", max_size=30))
def test_nothing_else_is_raised(value):
    [moment] = parse_timestamps([value], Settings(date_order="dmy"))
    assert moment is None or moment.astimezone(UTC).year >= 1900
