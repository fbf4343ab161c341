"""Drive's files and comments as records."""

import html
from collections.abc import Container
from datetime import datetime
from pathlib import PurePosixPath

from pydantic import AwareDatetime

from connectors.drive.document import SOURCE, Document, blocks
from connectors.drive.formats import BY_SUFFIX
from connectors.drive.item import Item, Payload, Person
from nightwiki.model.record import Record

_LONGEST_QUOTE = 300


class Remark(Payload):
    id: str
    created_time: AwareDatetime
    modified_time: AwareDatetime
    content: str = ""
    author: Person = Person()
    deleted: bool = False


class Quoted(Payload):
    value: str = ""


class Comment(Remark):
    quoted_file_content: Quoted = Quoted()
    replies: tuple[Remark, ...] = ()


def page_record(item: Item, folder: str | None, document: Document, now: datetime) -> Record:
    at = item.modified_time or item.created_time or now
    name = PurePosixPath(item.name)
    title = item.name.removesuffix(name.suffix) if name.suffix.lower() in BY_SUFFIX else item.name
    return Record(
        source=SOURCE,
        id=item.id,
        kind="page",
        at=at,
        # An upload keeps the time at which it was last saved elsewhere.
        created=min(at, item.created_time or at),
        author=item.last_modifying_user.display_name or document.author,
        author_email=item.last_modifying_user.email_address,
        container=folder,
        url=item.url,
        title=document.title or title,
        text=document.text,
        fields=dict(document.fields),
        living=document.living,
        anchors=dict(document.anchors),
    )


def thread_records(item: Item, folder: str | None, comment: Comment, known: Container[str]) -> list[Record]:
    """The comment, then its replies. Those that only resolve or reopen it have no words, and are left out."""
    if comment.deleted:
        return []
    thread = f"{item.id}/{comment.id}"

    def message(remark: Remark, native_id: str, parent: str, text: str, at: datetime) -> Record:
        return Record(
            source=SOURCE,
            id=native_id,
            kind="message",
            at=at,
            created=remark.created_time,
            author=remark.author.display_name,
            container=folder,
            parent=parent,
            url=item.link(f"disco={comment.id}"),
            text=text,
        )

    quoted = " ".join(html.unescape(comment.quoted_file_content.value).split())[:_LONGEST_QUOTE]
    # A reply moves the comment's own time, which then says nothing of when its words were written.
    moved = thread not in known and any(reply.modified_time >= comment.modified_time for reply in comment.replies)
    at = comment.created_time if moved else comment.modified_time
    return [
        message(comment, thread, item.id, blocks([quoted and f"> {quoted}", comment.content]), at),
        *(
            message(reply, f"{thread}/{reply.id}", thread, reply.content, reply.modified_time)
            for reply in comment.replies
            if reply.content.strip() and not reply.deleted
        ),
    ]
