"""Where a new version goes among a record's stored ones."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class Stamp:
    """A stored version, without its content."""

    number: int
    at: datetime
    fingerprint: str
    repeats: list[datetime] = field(default_factory=list)
    """Later times at which the source gave the same content. A fresh download adds one of these, not a version."""


@dataclass
class History:
    stamps: list[Stamp]

    def timeline(self) -> list[tuple[datetime, Stamp]]:
        """Each time that the content changed, by source time. Arrival decides only between equal times."""
        if len(self.stamps) < 2 and not (self.stamps and self.stamps[0].repeats):  # as for most records
            return [(stamp.at, stamp) for stamp in self.stamps]
        sightings = sorted(
            ((at, stamp) for stamp in self.stamps for at in (stamp.at, *stamp.repeats)),
            key=lambda sighting: (sighting[0], sighting[1].number),
        )
        return [
            sighting
            for place, sighting in enumerate(sightings)
            if place == 0 or sighting[1].fingerprint != sightings[place - 1][1].fingerprint
        ]

    def add(self, at: datetime, fingerprint: str, *, observed: bool) -> tuple[Stamp, bool] | None:
        """The stamp to store and whether it is a new version, or None when this is known.

        `observed` content is what the source shows now, so it wins over other content with the same time.
        """
        same_time = [stamp for stamp in self.stamps if at == stamp.at or at in stamp.repeats]
        rivals = sorted(same_time, key=lambda stamp: stamp.number)[-1:] if observed else same_time
        if any(stamp.fingerprint == fingerprint for stamp in rivals):
            return None
        before = [stamp for moment, stamp in self.timeline() if moment <= at]
        if before and before[-1].fingerprint == fingerprint and not same_time:
            before[-1].repeats.append(at)
            return before[-1], False
        stamp = Stamp(max((stamp.number for stamp in self.stamps), default=0) + 1, at, fingerprint)
        self.stamps.append(stamp)
        return stamp, True

    @property
    def last_sighting(self) -> datetime:
        return max(at for stamp in self.stamps for at in (stamp.at, *stamp.repeats))
