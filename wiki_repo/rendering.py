"""Rendering the pages that are touched, and those whose links this changes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import sqlalchemy as sa

from nightwiki.config.settings import Settings
from nightwiki.ledger.claims import claims_of_facts
from nightwiki.ledger.facts import facts_on_page, load_facts, load_subjects, open_conflicts
from nightwiki.model.fact import Conflict, Fact
from nightwiki.updating.loading import load_roster
from wiki_repo.pages.atlas import Atlas, Setting
from wiki_repo.pages.conflicts import conflict_pages
from wiki_repo.pages.index import index_pages
from wiki_repo.pages.knowledge import knowledge_page
from wiki_repo.pages.notes import notes_pages
from wiki_repo.pages.outline import Outline, outline_of
from wiki_repo.pages.sheet import Style


class Renderer:
    """`keys` are as in waiting work. Without `known` outlines, every page is rendered."""

    def __init__(
        self, connection: sa.Connection, settings: Settings, known: Mapping[str, Outline], keys: Collection[str]
    ) -> None:
        self._connection, self._style = connection, style_of(settings)
        self.subjects = load_subjects(connection)
        self._conflicts = {conflict.fact: conflict for conflict in open_conflicts(connection)}
        named = [key.partition(":")[::2] for key in keys]
        self._touched = {name for kind, name in named if kind == "page"}
        self._touched |= {self.subjects[n].page for kind, n in named if kind == "subject" and n in self.subjects}
        filed = []
        for page, subject in {subject.page: subject for _, subject in sorted(self.subjects.items())}.items():
            if page in self._touched or page not in known or known[page].subject != subject or not known[page].filed:
                facts = facts_on_page(connection, page)
                self._touched.add(page)
                filed.append(outline_of(subject, facts, self._conflicts_of(facts)))
            else:
                filed.append(known[page])
        self._atlas = Atlas((each for each in filed if each.filed), load_roster(connection, settings))
        self._touched |= {self._atlas.person(name).page for kind, name in named if kind == "person"}
        self._known = known
        self.outlines: dict[str, Outline] = {}
        """Of every page, once `subject_pages` has run."""

    def subject_pages(self) -> Iterator[tuple[str, str]]:
        for page, outline in self._atlas.outlines.items():
            setting, before = self._atlas.setting(page), self._known.get(page)
            now = (outline.subject, outline.filed, setting.fingerprint)
            if before and page not in self._touched and (before.subject, before.filed, before.setting) == now:
                self.outlines[page] = before
                continue
            files = self._render(outline, setting)
            named = len(setting.elsewhere)
            self.outlines[page] = replace(outline, named=named, setting=setting.fingerprint, files=tuple(files))
            yield from files.items()

    def overviews(self, digests: Sequence[str]) -> dict[str, str]:
        subjects = {name: subject for name, subject in self.subjects.items() if subject.page in self.outlines}
        conflicts = conflict_pages(self._conflicts.values(), subjects, self._style)
        return index_pages(self.outlines.values(), digests, self._style) | conflicts

    def _render(self, outline: Outline, setting: Setting) -> dict[str, str]:
        subject = outline.subject
        own = facts_on_page(self._connection, subject.page)
        facts = [*own, *load_facts(self._connection, setting.elsewhere).values()]
        page = knowledge_page(subject, facts, self._conflicts_of(facts), setting, self._style)
        claims = claims_of_facts(self._connection, [fact.id for fact in own])
        return {subject.page: page} | notes_pages(subject, own, claims, self._style)

    def _conflicts_of(self, facts: Sequence[Fact]) -> list[Conflict]:
        return [self._conflicts[fact.id] for fact in facts if fact.id in self._conflicts]


def style_of(settings: Settings) -> Style:
    return Style(settings.zone, settings.wiki.wikilinks)
