from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from nightwiki.values import Clock


@pytest.fixture(scope="session")
def clock():
    """Tuesday 10 March 2026, in New York."""
    return Clock(datetime(2026, 3, 10, 9, 30, tzinfo=ZoneInfo("America/New_York")))
