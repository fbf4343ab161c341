from dataclasses import replace

import pytest

from nightwiki.values import find_values


def table(rows):
    return [tuple(cell.strip() for cell in row.split("=>")) for row in rows.strip().splitlines()]


DATES = """
ships 2026-04-17. => 2026-04-17
at 2026-04-17T10:00:00Z => 2026-04-17
April 17 => 2026-04-17
Apr. 17th, 2027 => 2027-04-17
the 17th of April => 2026-04-17
17-Apr-26 => 2026-04-17
17.04.2026 => 2026-04-17
on the twenty-first of May => 2026-05-21
Friday, 17 April 2026 works => 2026-04-17
Friday (April 17) => 2026-04-17
Fri the 17th => 2026-04-17
by the 17th => 2026-03-17
by the 2nd => 2026-04-02
due 4/17 => 2026-04-17
due 17/4 => 2026-04-17
Fri 3/4 => 2026-04-03
Wed 3/4 => 2026-03-04
on 5/4 => 2026-04-05
we shipped on Dec 15 => 2025-12-15
planned for 20 October => 2026-10-20
Feb 20 => 2026-02-20
April 17-19 => 2026-04-17
17–19 April => 2026-04-17
Mar 30 - Apr 2 => 2026-03-30
moved from April 3 to April 17 => 2026-04-03; 2026-04-17
moved from 3 to 17 April => 2026-04-03; 2026-04-17
today or tomorrow => 2026-03-10; 2026-03-11
the day after tomorrow => 2026-03-12
by Friday => 2026-03-13
thurs works => 2026-03-12
next Friday => 2026-03-20
last Friday => 2026-03-06
we merged it on Monday => 2026-03-09
it was moved to Monday => 2026-03-16
Wednesday next week => 2026-03-18
in two weeks => 2026-03-24
two weeks from today => 2026-03-24
in 5 business days => 2026-03-17
3 days ago => 2026-03-07
week of the 16th => 2026-03-16
by end of week => 2026-03-13
end of March => 2026-03
mid-April => 2026-04
in May => 2026-05
next month => 2026-04
September 2027 => 2027-09
Q2 => 2026-Q2
Q1 '27 => 2027-Q1
2026-Q3 => 2026-Q3
support ends in 2028 => 2028
_April 17_ => 2026-04-17
Launch: 4/3 => 2026-04-03
tomorrow (3/11) => 2026-03-11
Feb 14 \\- 27 => 2026-02-14
"""
TIMES = """
5 PM ET => 21:00Z
2pm Pacific => 21:00Z
4 eastern => 20:00Z
17:00 CET => 16:00Z
noon UTC => 12:00Z
12am => 00:00
9.30am => 09:30
at 4:15 => 16:15
04:15 => 04:15
10:00 UTC+5:30 => 04:30Z
11-1pm => 11:00
at 8 in the evening => 20:00
from 2 to 3pm => 14:00; 15:00
five pm => 17:00
the meeting is at 3 => 15:00
April 17 5pm => 2026-04-17; 17:00
"""
NUMBERS = """
$1.2M => 1200000 USD
250k => 250000
€4,50 => 4.5 EUR
1.234,50 EUR => 1234.5 EUR
USD 2,000 => 2000 USD
$20 CAD => 20 CAD
ten bucks => 10 USD
100 cents => 1 USD
1.25% + $0.30 => 1.25 %; 0.3 USD
25 bps => 0.25 %
86400s => 86400 duration
24 hours => 86400 duration
it takes a day => 86400 duration
a 30-day trial => 2592000 duration
half an hour => 1800 duration
1h30m => 5400 duration
links expire in 2 days => 172800 duration
three (3) business days => 3 business day
3-5 working days => 3 business day
from 3 to 5 days => 259200 duration; 432000 duration
10 MB => 10000000 bytes
2GiB => 2147483648 bytes
5 km => 5000 length
12 inches => 0.3048 length
down to -18°C => -18 temperature
100 requests per minute => 100 request/minute
600/min => 600 /minute
$12 per seat per month => 12 USD/month
twice a week => 2 time/week
a quarter million => 250000
two hundred and fifty thousand users => 250000 user
twenty-five people => 25 person
the fifth attempt => 5
5 concurrent retries => 5 retry
only one approver => 1 approver
100 req/min => 100 req/minute
30 days' notice => 2592000 duration
fee:2% => 2 %
10%-15% => 10 %
3->5 days => 259200 duration; 432000 duration
T+2 or net-45 => 2; 45
Max Retries 5 => 5
set it to 5. => 5
"""
VERSIONS = """
v2 => 2
1.4.3 => 1.4.3
Python 3.10 => 3.10
Postgres 16 => 16
upgrade to 2.0 => 2
v1.2.0-rc.1 => 1.2-rc1
the 3.x line => 3.x
"""
NOTHING = """
we may march on, he sat in the sun
May I ask Jan and April?
open 24/7
about 1/2 of them
3/4 tests pass
every Tuesday, and Mon-Fri
31 February
see INV-88, #123 and PR 4512
9fceb02 and 550e8400-e29b-41d4-a716-446655440000
https://example.com/2026/04/17?n=5
S3, p99, W-2, IPv6, 2FA, 3D, x86_64, utf-8
1. Open the page
:100: :+1:
10.0.0.1:8080
our 1:1
no one knows which one
wait a second, first things first
third-party code
step 3 and section 4.2
id 1698765432
[a](Your%201st%20month%205.md) and <https://example.com/pull/2149|2149>
Tier 1 customers gave +1s
localhost:8080 and main.py:42
"""


@pytest.mark.parametrize(
    ("text", "expected"), [row for rows in (DATES, TIMES, NUMBERS, VERSIONS) for row in table(rows)]
)
def test_values_are_found(text, expected, clock):
    values = [found.value for found in find_values(text, clock)]
    assert "; ".join(f"{v.key} {v.unit if v.type == 'number' else ''}".strip() for v in values) == expected


@pytest.mark.parametrize(("rows", "type"), [(DATES, "date"), (NUMBERS, "number"), (VERSIONS, "version")], ids="dnv")
def test_values_have_their_type(rows, type, clock):
    assert {found.value.type for text, _ in table(rows) for found in find_values(text, clock)} == {type}


@pytest.mark.parametrize("text", NOTHING.strip().splitlines())
def test_look_alikes_are_not_values(text, clock):
    assert find_values(text, clock) == []


@pytest.mark.parametrize(
    ("text", "order", "keys"),
    [
        ("on 4/5", None, ["2026-04-05", "2026-05-04"]),
        ("on 4/5", "dmy", ["2026-05-04"]),
        ("on 4/17", "dmy", ["2026-04-17"]),
        ("next Friday", None, ["2026-03-20", "2026-03-13"]),
        ("end of March", None, ["2026-03", "2026-03-31"]),
    ],
)
def test_other_readings_are_kept(text, order, keys, clock):
    (found,) = find_values(text, replace(clock, date_order=order))
    assert [value.key for value in found.readings] == keys


def test_spans_and_shown_text(clock):
    text = "İİ launch: Friday, April 17 at 5 PM ET for $2k"
    assert [(text[found.start : found.end], found.value.text) for found in find_values(text, clock)] == [
        ("Friday, April 17", "17 Apr 2026"),
        ("5 PM ET", "17:00 ET"),
        ("$2k", "$2k"),
    ]
