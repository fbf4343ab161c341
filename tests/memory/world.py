"""Sessions for tests, and a reader that takes a lesson from each line of one fixed form: `Rule: MATTER = ANSWER`."""

import re
from datetime import UTC, date, datetime, timedelta

from nightwiki.memory.night import update_memory
from nightwiki.model.session import Lesson, Summary
from wiki_repo.memory.publishing import publish_memory

NOW = datetime.now(UTC).replace(microsecond=0)
RULE = re.compile(r"Rule: (.+ = .+)")
GLAZE = "Write the glaze test report"
COURIER = "Book a courier for the trade fair"


class ScriptedSessions:
    def __init__(self):
        self.read = []

    def summarise(self, sessions):
        self.read += sessions
        for session in sessions:
            task = session.turns[0].text.partition("\n")[0]
            said = [(number, rule) for number, turn in enumerate(session.turns) for rule in RULE.findall(turn.text)]
            steps = [step for turn in session.turns for step in turn.steps]
            worked, failed = (tuple(s.tool for s in steps if s.failed == which) for which in (False, True))
            yield Summary(task, session.ending, worked, failed, tuple(Lesson(n, rule, rule, task) for n, rule in said))

    def relate(self, pairs):
        for old, new in pairs:
            same_matter = (old.task, old.text.partition(" = ")[0]) == (new.task, new.text.partition(" = ")[0])
            yield "apart" if not same_matter else "repeats" if old.text == new.text else "replaces"


def chat(*texts):
    return [{"role": ("user", "assistant")[number % 2], "content": text} for number, text in enumerate(texts)]


def teach(memory, rule, days_ago=1, task=GLAZE, **more):
    return memory.record_session(chat(task, "Here it is.", f"Rule: {rule}"), at=NOW - timedelta(days_ago), **more)


def night(home, days_ahead=0, reader=None):
    day, reader = date.fromordinal(NOW.toordinal() + days_ahead), reader or ScriptedSessions()
    outcome = update_memory(home, day, lambda *_: reader)
    publish_memory(home, day)
    return outcome


def given(memory, task=GLAZE, kind="rule", **options):
    return [item.text for item in memory.context(task, **options).items if item.kind == kind]


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


def write(folder, path, text):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text(text, encoding="utf-8")
