"""Lines about the team's reminders, from the day on which they are due until they are done."""

from collections.abc import Iterator

from nightwiki.digest import ranking
from nightwiki.digest.lines import Line
from nightwiki.digest.morning import Morning
from nightwiki.digest.wording import LONGEST_NAME, clip, spans, spoken_day


def reminder_lines(morning: Morning) -> Iterator[Line]:
    for entry in morning.reminders:
        if entry.due is None or (due := morning.day_of(entry.due)) > morning.today:
            continue
        if morning.again and entry.id in morning.raised and morning.raised[entry.id].day >= morning.today:
            continue
        about = f"{clip(entry.evidence[0].by, LONGEST_NAME)}, due {spoken_day(due, morning.today)}, {entry.id}"
        text = spans(f"Reminder: {clip(entry.text).rstrip('.')} ({about})")
        yield Line("blocked", None, "Reminders", text, ranking.BLOCKER, raises={entry.id: 1})
