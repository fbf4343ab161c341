"""Slack's `ts`: seconds and exactly six decimals, as a string. As a float it loses or gains digits."""

import re
from datetime import UTC, datetime, timedelta

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TS = re.compile(r"([0-9]{1,10})(?:\.([0-9]{1,6}))?")


def to_moment(ts: str | float) -> datetime:
    match = _TS.fullmatch(ts.strip() if isinstance(ts, str) else f"{ts:.6f}")
    if not match:
        raise ValueError("not a Slack timestamp")
    return EPOCH + timedelta(seconds=int(match[1]), microseconds=int((match[2] or "").ljust(6, "0")))


def to_ts(moment: datetime) -> str:
    """Ten digits before the point, so that these sort as text."""
    seconds, rest = divmod(max(moment, EPOCH) - EPOCH, timedelta(seconds=1))
    return f"{seconds:010d}.{rest.microseconds:06d}"


def exact(ts: str | float) -> str:
    return to_ts(to_moment(ts))
