"""PowerPoint decks as a section for each slide."""

import io
from collections.abc import Iterable, Iterator

from pptx import Presentation
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import Slide

from connectors.drive.document import blocks, markdown_table


def deck_markdown(data: bytes) -> str:
    slides = enumerate(Presentation(io.BytesIO(data)).slides, 1)
    return blocks(
        _section(slide, number) for number, slide in slides if slide.element.get("show") not in ("0", "false")
    )


def _section(slide: Slide, number: int) -> str:
    title = slide.shapes.title
    heading = " ".join(title.text_frame.text.split()) if title is not None and title.has_text_frame else ""
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    body = blocks([*_texts(shape for shape in slide.shapes if shape != title), notes.text if notes else ""])
    return blocks([f"## {heading or f'Slide {number}'}", body]) if heading or body else ""


def _texts(shapes: Iterable[BaseShape]) -> Iterator[str]:
    # The file's order is the order of drawing; people read from the top.
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _texts(shape.shapes)
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            yield markdown_table([cell.text for cell in row.cells] for row in shape.table.rows)
        elif isinstance(shape, Shape):
            lines = [
                (item.level, text) for item in shape.text_frame.paragraphs if (text := " ".join(item.text.split()))
            ]
            yield lines[0][1] if len(lines) == 1 else "\n".join(f"{'  ' * level}- {text}" for level, text in lines)
