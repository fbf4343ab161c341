from dataclasses import replace

import pytest

from nightwiki.values import comparable, make_value, same_value

PAIRS = {
    "date": "17 April = 2026-04; 2026-04-17 = Q2; April = 2026-Q2; 17 April ! 18 April; May ! Q1",
    "time": "5 PM ET = 2pm Pacific; 17:00 = 5pm ET; 21:00 UTC = 5pm EST; 5pm ET ! 5pm PT; 4pm ! 4am",
    "version": "v2 = 2.0; 3.x = 3.12; 3.10 ! 3.1; 2.0 ! 2.1; 1.0-rc1 ! 1.0",
    "number": """2k = $2,000; 12 months = a year; 30 days = 1 month; 365 days = 1 year; 86400s = 24 hours;
        100 cents = $1; 5 = 5 days; 5 seats = five users; 1 GB = 1024 MB; 100 per minute = 6000 requests/hour;
        $10/month = $120 a year; $10 = $10 per month; 32°F = 0°C; free = $0; T+2 = 2 business days;
        $5 ! €5; 5% ! $5; 5 days ! 5 business days; 31 days ! 30 days; 100/min ! 100/s; 2 ! $2k; 1.5% ! 1.25%""",
    "person": "Ana = ana lopez; Ana Lopez ! Ana Ruiz",
    "choice": "Postgres = managed postgres; Postgres ! Postgres 16; C ! C++; EU ! non-EU",
    "text": "ship it = Ship it.; ship it ! don't ship it; refunds ! no refunds",
    "yes-no": "Yes = true; yes ! No, never",
}
CASES = [
    (type, *(side.strip() for side in pair.split(sign)), sign == " = ")
    for type, pairs in PAIRS.items()
    for pair in pairs.split(";")
    for sign in (" = ", " ! ")
    if sign in pair
]


@pytest.mark.parametrize(("type", "one", "other", "same"), CASES)
def test_same_value(type, one, other, same, clock):
    a, b = make_value(type, one, clock), make_value(type, other, clock)
    assert same_value(a, b) == same_value(b, a) == same


def test_a_weekly_time_is_the_same_in_winter_and_summer(clock):
    winter = make_value("time", "5pm ET", replace(clock, now=clock.now.replace(month=1)))
    summer = [make_value("time", text, clock) for text in ("5pm ET", "2pm PT", "6pm ET", "3pm PT")]
    assert [same_value(winter, value) for value in summer] == [True, True, False, False]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("$5", "7", True),
        ("5 seats", "7 users", True),
        ("2 days", "3 business days", True),
        ("$5", "$7 a month", True),
        ("$5", "5%", False),
        ("$5", "€7", False),
        ("5 seats", "5 days", False),
    ],
)
def test_comparable(one, other, expected, clock):
    assert comparable(make_value("number", one, clock), make_value("number", other, clock)) == expected


def test_types_never_mix(clock):
    a, b = make_value("number", "2", clock), make_value("version", "2", clock)
    assert not comparable(a, b)
    assert not same_value(a, b)
