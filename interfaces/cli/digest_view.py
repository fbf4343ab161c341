"""A digest at the terminal."""

from interfaces.cli.terminal import Piece, say
from nightwiki.digest.lines import Digest, Span, plain_text


def show_digest(digest: Digest) -> None:
    from nightwiki.digest.layout import all_rows

    for place, row in enumerate(all_rows(digest)):
        if row.kind == "item":
            say("  ", *map(_styled, row.text))
            continue
        if place:
            say()
        say((plain_text(row.text), {"title": "bold underline", "heading": "bold yellow", "remark": "dim"}[row.kind]))


def _styled(span: Span) -> Piece:
    return span.text, f"underline link {span.url}" if span.url else "bold" if span.strong else ""
