from dataclasses import replace

import pytest

from nightwiki.values import derivable, make_value

FOLLOWS = """
date | 2026-04-17 | launch is April 17
date | 2026-04 | launch is April 17
date | 2026-04-05 | due 4/5
date | 2026-05-04 | due 4/5
date | 2026-03-13 | next Friday
date | 2026-03-31 | let's say the 31st
date | 2026-03-31 | end of month
date | 2026-04-24 | it was April 17 | make it the 24th
date | 2026-06-09 | the offsite is June 4 | tues after
date | 2026-03-24 | two weeks from today
date | 2026-04-24 | April 17 | push it by a week
date | 2026-04-22 | April 17 | 3 business days later
date | 2026-03-16 | early next week
date | 2026-03-10 | by EOD
date | 2027-02-20 | Feb 20
date | 2026-05-06 | doors open 06.05.
number | 2750 € | it comes to 2.750 € a year
time | 16:00 | let's do 4
time | 16:00 ET | cutoff is 4 eastern
time | 14:00 PT | 5pm ET
time | 17:00 | 2pm PT
time | 10:30 | standup is at 10am | push it 30 minutes
time | 16:30 | half past four
number | 5 business days | set to 5
number | 5 business days | 5 days
number | 2 business days | we settle T+2
number | 30 days | terms are net-30
number | $5 | MIN_CENTS = 500
number | $0.25 | 25 cents
number | $0.25 | 25c each
number | 50% | halve it
number | 24 hours | ttl: 86400
number | 24 hours | 86400 seconds
number | 30 seconds | timeout_ms=30000
number | 15% | rate = 0.15
number | $0 | there is no fee
number | 0% | it's free
number | $1 | a dollar
number | 14 days | in two weeks
number | 5 days | 3-5 days
number | 3 attempts | give up after the third
number | 100 requests per minute | limit is 100
version | 3.10 | needs python3.10
version | 2.0 | the v2 API
person | Ana | anything
"""
INVENTED = """
date | 2026-04-18 | launch is April 17
date | 2026-05-17 | launch is April 17
date | 2027-04-17 | launch is April 17, 2026
date | 2026-04-24 | launch is Friday April 17
date | 2026-04-17 | some time in April
date | 2026-03-12 | by Friday
date | 2026-09-11 | by Friday
date | 2026-03-17 | it costs $17
date | 2026-03-10 | we will launch soon
date | 2026-03-17 | see INV-17
time | 17:00 | 4pm
time | 04:00 | 4pm
time | 17:00 PT | 5pm ET
time | 17:00 | April 17
number | 6 | set to 5
number | 5 hours | 5 days
number | 5% | $5
number | €5 | $5
number | $50 | $5
number | 17 | April 17
number | 88 | see INV-88
number | 100 per second | 100 per minute
number | $0 | the fee is $3
version | 3.1 | Python 3.10
version | 1.4 | 1.4.3
"""


@pytest.mark.parametrize(
    ("row", "expected"),
    [(row, rows is FOLLOWS) for rows in (FOLLOWS, INVENTED) for row in rows.strip().splitlines()],
)
def test_derivable(row, expected, clock):
    type, text, *quotes = row.split(" | ")
    assert derivable(make_value(type, text, clock), [(quote, clock) for quote in quotes]) == expected


def test_either_date_order_is_defensible(clock):
    assert derivable(make_value("date", "2026-04-05", clock), [("due 4/5", replace(clock, date_order="dmy"))])


@pytest.mark.parametrize(("type", "text"), [("date", "today"), ("time", "noon"), ("number", "0"), ("version", "1")])
def test_nothing_follows_from_no_evidence(type, text, clock):
    assert not derivable(make_value(type, text, clock), [])
