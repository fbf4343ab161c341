"""The thing that a claim is about: a declared project, or else the shortest natural name that its place gives."""

import re
from collections.abc import Sequence

from nightwiki.config.team import ProjectSettings
from nightwiki.model.claim import SubjectKind
from nightwiki.model.passage import Passage
from nightwiki.model.people import name_key
from nightwiki.reading.embedding import Embedder
from nightwiki.reading.local.words import cue, plain, stem

LONGEST = 5
SHORTENED = 5
"""An unknown word of so few letters is likely an abbreviation."""

_GENRE = cue(
    r"""prd|rfc|adr|sop|faq|readme|(?:project |test |launch )?(?:plan|brief|checklist)|spec(?:ification)?|runbook
    |playbook|guide|overview|one-pager|proposal|design doc|docs?|notes|minutes|meeting|weekly|sync|draft|wip|copy of
    |v\d+"""
)
_ANYWHERE = cue(
    r"""general|random|announcements?|all|everyone|team|chat|misc\w*|other|off ?topic|social|help|questions
    |(?:any )?other\sbusiness|aob|actions?|action items|decisions?|updates?|(?:\w+ )?agenda(?: items)?
    |discussion|next(?: steps)?
    |to ?dos?|status|schedule|topics?|attend\w+|summary"""
)
_CHANNEL_PREFIX = re.compile(r"^(?:proj|project|prj|team|feat|wg|tmp|ext)[-_]", re.IGNORECASE)


def subject_of(passage: Passage, words: str, projects: Sequence[ProjectSettings]) -> tuple[str, SubjectKind]:
    """`words` are those of the claim itself."""
    if passage.project:
        return passage.project, "project"
    for text in (words, *reversed(passage.headings), passage.title, passage.container):
        if len(named := _declared_in(text, projects)) == 1:
            return named[0], "project"
    name = _inferred(passage)
    return name, "project" if name else "concept"


def is_coined(subject: str, embedder: Embedder) -> bool:
    """One word that is no ordinary one: the name of a product or a customer, and not of a department or a document."""
    return (
        subject.isalpha()
        and len(subject) > SHORTENED
        and not embedder.knows(subject)
        and not embedder.knows(stem(subject))
    )


def _declared_in(text: str, projects: Sequence[ProjectSettings]) -> list[str]:
    spaced = f" {name_key(text)} " if projects else ""
    return [p.name for p in projects if any(f" {name_key(name)} " in spaced for name in (p.name, *p.aliases))]


def _inferred(passage: Passage) -> str:
    if passage.minutes:
        named = (_name(heading) for heading in reversed(passage.headings) if not re.search(r"\d\d", heading[3:]))
        return next(filter(None, named), "") or _name(
            re.sub(r"[-_]|\b\d[\d./-]*$", " ", passage.title.partition(",")[0])
        )
    if passage.shape == "section" and passage.parts[0].kind == "page" and "/" not in passage.container:
        return _name(passage.title) or _place(passage.container)
    fields = dict(part.text.casefold().partition(": ")[::2] for part in passage.parts if part.role == "field")
    parent = _name(fields.get("project", "").title())
    on_page = passage.source in ("notion", "drive", "files") and _name(passage.title)
    return parent or on_page or _place(passage.container)


def _name(title: str) -> str:
    """The first piece of a title that names something once the words for kinds of document are gone."""
    for piece in re.split(r": | [-–—|] |,", re.sub(r"\(.*?(?:\)|$)", "", plain(title))):
        name = re.sub(r"^[\d. ]+ |^(?:for|the|of|and) | (?:for|of|and)$", "", " ".join(_GENRE.sub("", piece).split()))
        name = name.strip(" .:-&/")
        if re.search(r"[^\W\d]{2}", name) and len(name.split()) <= LONGEST and not _ANYWHERE.fullmatch(name):
            return name[0].upper() + name[1:]
    return ""


def _place(container: str) -> str:
    name = _CHANNEL_PREFIX.sub("", container.rstrip("/").rpartition("/")[2].lstrip("#"))
    return _name(re.sub(r"[-_]+", " ", name))
