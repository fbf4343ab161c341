"""The model reader of sessions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from nightwiki.config.model import ModelSettings
from nightwiki.home import Home
from nightwiki.lessons.reader import Relation, SessionReader, Wording
from nightwiki.lessons.remote.relating import RELATE
from nightwiki.lessons.remote.summarising import SUMMARISE
from nightwiki.model.session import Session, Summary
from nightwiki.reading.reader import Unanswered
from nightwiki.reading.remote.asking import Asker
from nightwiki.reading.remote.reader import ModelReader

SUMMARISE_SHARE = 0.95
"""The rest of the budget is for relating, so that a lesson found tonight can become a rule tonight."""


@dataclass
class _ModelSessionReader:
    asker: Asker

    def summarise(self, sessions: Sequence[Session]) -> Iterator[Summary | Unanswered]:
        return self.asker.ask(SUMMARISE, sessions, SUMMARISE_SHARE)

    def relate(self, pairs: Sequence[tuple[Wording, Wording]]) -> Iterator[Relation | Unanswered]:
        asked = [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]
        answers = dict(zip(asked, self.asker.ask(RELATE, asked), strict=True))
        return (answers.get(pair, "repeats") for pair in pairs)


def open_model_reader(home: Home, settings: ModelSettings, night: date) -> SessionReader:
    """It spends from the same night's budget as the reader of claims, starting from what is spent by now."""
    return _ModelSessionReader(ModelReader.open(settings.name, home, settings, night).asker)
