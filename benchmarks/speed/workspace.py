"""A seeded, endless workspace. Projects start and end, people join and words are coined as it goes on."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from benchmarks.speed import phrases

START = datetime(2025, 1, 6, 7, tzinfo=UTC)
RECORDS_A_DAY = 2000
RECORDS_A_PROJECT = 400
RECORDS_A_PERSON = 500
RECORDS_A_WORD = 12
ACTIVE_PROJECTS = 24
STANDING_PROJECTS = 3
"""These never end, so their pages grow with the workspace."""


@dataclass
class Setting:
    thing: str
    attribute: str
    kind: str
    value: str


@dataclass
class Project:
    name: str
    team: list[str]
    settings: list[Setting] = field(default_factory=list)
    pages: list[tuple[dict, list]] = field(default_factory=list)
    """Each record, with the sections that its text is made from."""
    tickets: list[dict] = field(default_factory=list)
    messages: list[dict] = field(default_factory=list)


class Workspace:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.count = 0
        self.words, self.people, self.projects = [], [], []
        self._pending = []

    @property
    def now(self):
        day, place = divmod(self.count, RECORDS_A_DAY)
        return START + timedelta(days=day, seconds=place * 20)

    def take(self, count):
        """The next versions of records, as lines of a record file."""
        while len(self._pending) < count:
            self._grow()
            active = self.projects[:STANDING_PROJECTS] + self.projects[STANDING_PROJECTS:][-ACTIVE_PROJECTS:]
            events = {self._talk: 40, self._thread: 22, self._late_reply: 8, self._bot: 6, self._edit_message: 2}
            events |= {self._ticket: 8, self._move_ticket: 6, self._comment: 8, self._page: 1.5, self._edit_page: 2}
            self.rng.choices(list(events), list(events.values()))[0](self.rng.choice(active))
        taken, self._pending = self._pending[:count], self._pending[count:]
        return taken

    def question(self):
        """What someone might search for, about any project there has been."""
        setting = self.rng.choice(self.rng.choice([p for p in self.projects if p.settings]).settings)
        forms = ["What is the {0} {1}?", "{0} {1}", "Did we change the {1} of the {0}?", "who knows about the {0}"]
        return self.rng.choice(forms).format(setting.thing, setting.attribute)

    def say(self, project, templates, setting=None, **given):
        rng = self.rng
        setting = setting or self._setting(project)
        # Some words are common, and most are rare.
        word = self.words[int(len(self.words) * rng.random() ** 3)]
        blanks = {"word": word, "noun": rng.choice(phrases.NOUNS), "noun2": rng.choice(phrases.NOUNS)}
        blanks |= {"adjective": rng.choice(phrases.ADJECTIVES), "verb": rng.choice(phrases.VERBS)}
        blanks |= {"time": rng.choice(phrases.TIMES), "first": rng.choice(project.team).split()[0]}
        blanks |= {"ticket": rng.choice(project.tickets)["id"] if project.tickets else "it", "number": self.count}
        return rng.choice(templates).format(**blanks | vars(setting) | given)

    def new_setting(self, project):
        rng = self.rng
        thing = f"{rng.choice(self.words[-400:])} {rng.choice(phrases.NOUNS)}"
        if project.settings and rng.random() < 0.5:
            thing = rng.choice(project.settings).thing
        kind = rng.choice(list(phrases.ATTRIBUTES))
        project.settings.append(Setting(thing, rng.choice(phrases.ATTRIBUTES[kind]), kind, self._value(project, kind)))
        return project.settings[-1]

    def remark(self, project):
        """One message's text: mostly chatter."""
        roll = self.rng.random()
        if roll < 0.28:
            return self.say(project, phrases.SHORT)
        if roll < 0.88:
            return " ".join(self.say(project, phrases.CHATTER) for _ in range(self.rng.choice([1, 1, 1, 2, 3])))
        if roll < 0.92:
            return self.say(project, phrases.WORK)
        if roll < 0.98:
            return self.say(project, phrases.STATING, self.new_setting(project) if roll < 0.95 else None)
        setting = self._setting(project)
        old, setting.value = setting.value, self._value(project, setting.kind)
        return self.say(project, phrases.CHANGING, setting, old=old)

    def section(self, project):
        """A heading, prose, and the settings that it lists."""
        listed = [self.new_setting(project) for _ in range(self.rng.randrange(3))]
        prose = " ".join(self.say(project, phrases.PROSE) for _ in range(self.rng.randrange(2, 6)))
        return self.say(project, ["{word} {noun}"]).capitalize(), prose, listed

    def _grow(self):
        while len(self.words) < 200 + self.count // RECORDS_A_WORD:
            self.words.append(self._coin())
        while len(self.people) < 25 + self.count // RECORDS_A_PERSON:
            self.people.append(f"{self._coin(2).title()} {self._coin().title()}")
        while len(self.projects) < 5 + self.count // RECORDS_A_PROJECT:
            team = [self.people[-1], *self.rng.sample(self.people[-40:-1], 4), self.rng.choice(self.people)]
            self.projects.append(Project(self._coin().title(), team))

    def _coin(self, syllables=3):
        sounds = (self.rng.choice("bdfgklmnprstvz") + self.rng.choice("aeiou") for _ in range(syllables))
        return "".join(sounds) + self.rng.choice("lnrsx")

    def _setting(self, project):
        return self.rng.choice(project.settings[-60:]) if project.settings else self.new_setting(project)

    def _value(self, project, kind):
        rng = self.rng
        day = self.now + timedelta(days=rng.randrange(10, 120))
        return {
            "date": f"{day.day} {phrases.MONTHS[day.month - 1]}",
            "duration": f"{rng.randrange(2, 90)} {rng.choice(['minutes', 'days', 'weeks'])}",
            "money": f"${rng.randrange(2, 400) * 25:,}",
            "count": str(rng.randrange(3, 900)),
            "share": f"{rng.randrange(1, 95)}%",
            "person": rng.choice(project.team),
        }[kind]

    def _emit(self, project, record):
        record = {"id": f"r{self.count}", "author": self.rng.choice(project.team), **record, "at": self.now.isoformat()}
        record.setdefault("url", f"https://{record['source']}.example.com/{record['id']}")
        self._pending.append(record)
        self.count += 1
        return record

    def _message(self, project, text, **more):
        place = {"source": "slack", "kind": "message", "container": f"#{project.name.lower()}"}
        return self._emit(project, place | {"text": text} | more)

    def _talk(self, project):
        project.messages += [self._message(project, self.remark(project)) for _ in range(self.rng.randrange(1, 4))]

    def _thread(self, project):
        root = self._message(project, self.remark(project))
        project.messages.append(root)
        for _ in range(1 + int(self.rng.expovariate(1 / 4))):
            self._message(project, self.remark(project), parent=root["id"])
        if self.rng.random() < 0.1:
            setting = self._setting(project)
            setting.value = self._value(project, setting.kind)
            for author, templates in zip(project.team, (phrases.PROPOSING, phrases.ACCEPTING), strict=False):
                self._message(project, self.say(project, templates, setting), parent=root["id"], author=author)

    def _late_reply(self, project):
        if project.messages:
            self._message(project, self.remark(project), parent=self.rng.choice(project.messages[-60:])["id"])

    def _bot(self, project):
        self._message(project, self.say(project, phrases.BOT), author="builder", bot=True)

    def _edit_message(self, project):
        if project.messages:
            message = project.messages.pop()
            self._emit(project, message | self.rng.choice([{"text": self.remark(project)}] * 3 + [{"deleted": True}]))

    def _ticket(self, project):
        key = f"{project.name.upper()}-{len(project.tickets) + 1}"
        fields = {"Status": "To Do", "Assignee": self.rng.choice(project.team)}
        if self.rng.random() < 0.4:
            fields["Due date"] = (self.now + timedelta(days=self.rng.randrange(5, 60))).date().isoformat()
        text = " ".join(self.say(project, self.rng.choice([phrases.PROSE] * 7 + [phrases.STATING])) for _ in range(3))
        title = self.say(project, ["{verb} the {word} {noun}", "{thing} is {adjective}"]).capitalize()
        place = {"source": "jira", "kind": "ticket", "id": key, "container": project.name}
        project.tickets.append(self._emit(project, place | {"title": title, "fields": fields, "text": text}))

    def _move_ticket(self, project):
        if project.tickets:
            ticket = self.rng.choice(project.tickets[-15:])
            ticket_fields = ticket["fields"] | {"Status": self.rng.choice(["In Progress", "In Review", "Done"])}
            self._emit(project, ticket | {"fields": ticket_fields})

    def _comment(self, project):
        if project.tickets:
            parent = self.rng.choice(project.tickets[-15:])["id"]
            self._message(project, self.remark(project), source="jira", container=project.name, parent=parent)

    def _page(self, project):
        sections = [self.section(project) for _ in range(self.rng.randrange(2, 8))]
        title = f"{project.name}: {self.say(project, ['{word} {noun}'])} guide"
        page = {"source": "notion", "kind": "page", "container": project.name, "title": title}
        project.pages.append((self._emit(project, page | {"text": page_text(sections)}), sections))

    def _edit_page(self, project):
        """It gains a section, and catches up with the settings that have changed."""
        if project.pages:
            page, sections = self.rng.choice(project.pages[-5:])
            sections.append(self.section(project))
            self._emit(project, page | {"text": page_text(sections)})


def page_text(sections):
    return "\n\n".join(
        f"## {heading}\n\n{prose}\n" + "".join(f"\n- The {s.thing} {s.attribute} is {s.value}." for s in listed)
        for heading, prose, listed in sections
    )
