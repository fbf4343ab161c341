import pytest

from nightwiki.model.value import Value
from nightwiki.values import make_value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2026-04-17", Value("date", "2026-04-17", "17 Apr 2026")),
        ("may", Value("date", "2026-05", "May 2026")),
        ("2026-04", Value("date", "2026-04", "Apr 2026")),
        ("2026-Q2", Value("date", "2026-Q2", "Q2 2026")),
        ("16:00 ET", Value("time", "20:00Z", "16:00 ET", "ET -240")),
        ("2026-04-17T16:00", Value("time", "16:00", "16:00")),
        ("1.25% of the total", Value("number", "1.25", "1.25% of the total", "%")),
        ("5 business days", Value("number", "5", "5 business days", "business day")),
        ("one", Value("number", "1", "one")),
        ("2026", Value("number", "2026", "2026")),
        ("Python 3.10", Value("version", "3.10", "Python 3.10")),
        ("Yes.", Value("yes-no", "yes", "yes")),
        (" Managed  Postgres", Value("choice", "managed postgres", "Managed Postgres")),
    ],
)
def test_values_are_made(text, value, clock):
    assert make_value(value.type, text, clock) == value


@pytest.mark.parametrize(
    ("type", "text"),
    [
        ("date", "soon"),
        ("date", "31 February"),
        ("date", "2026-02-31"),
        ("date", "every Tuesday"),
        ("time", "25:00"),
        ("number", "many"),
        ("number", "no limit"),
        ("version", "latest"),
        ("yes-no", "perhaps"),
        ("person", " "),
    ],
)
def test_what_spells_no_value_gives_none(type, text, clock):
    assert make_value(type, text, clock) is None
