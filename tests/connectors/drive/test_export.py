from datetime import UTC, date, datetime

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from connectors.drive import export
from connectors.drive.pdf import without_margins
from connectors.files.walking import export_files
from connectors.importer import ImportOptions
from tests.connectors.drive.made import deck, pdf, saved, workbook
from tests.connectors.files.saved import read_with

MAY = datetime(2026, 5, 4, 10, tzinfo=UTC)


@pytest.fixture
def read(tmp_path):
    def one(name, content):
        [item] = read_with(export, tmp_path, name, content)
        return item

    return one


def test_markdown_from_google_docs_is_cleaned(read, tmp_path):
    page = read(
        "Notes.md",
        "# **Plan** {#plan}\n\n![][image1]Beds 1\\-4 \\[Ana\\] `a\\_b`  \n\n##\n\n| a \\| b |\n\n```\nx \\- y\n```\n\n"
        "![x](data:image/png;base64,AAAA)\n\n[image1]: <data:image/png;base64,AAAA>\n",
    )
    assert page.text == "# Plan\n\nBeds 1-4 [Ana] `a\\_b`\n\n| a \\| b |\n\n```\nx \\- y\n```"
    assert (page.source, page.id, page.kind, page.title, page.url) == ("drive", "Notes.md", "page", "Plan", None)
    assert page.at.timestamp() == int((tmp_path / "Notes.md").stat().st_mtime)


def test_front_matter_gives_title_author_time_and_fields(read):
    page = read("a.md", '---\ntitle: "Roses"\nauthor: Ana\ndate: 2026-05-04 10:00\ntags:\n  - a\n  - b\n---\nPrune.\n')
    assert (page.title, page.author, page.at, page.fields, page.text) == (
        "Roses",
        "Ana",
        MAY,
        {"tags": "a, b"},
        "Prune.",
    )


def test_a_rule_above_a_list_is_not_front_matter(read):
    text = "---\n" + "- Bed: roses\n" * 60 + "Done."
    assert read("a.md", text).text == text


def test_html_keeps_structure_and_drops_the_rest(read):
    page = read(
        "saved.txt",
        '<!DOCTYPE html><title>Roses</title><link rel="canonical" href="https://example.com/r">'
        "<style>.c1{text-decoration:line-through}</style><script>x()</script><nav>Home</nav>"
        '<h2>When</h2><p>In <span class="c1">May</span> June <img src="data:image/png;base64,AA"></p>'
        "<table><tr><td>Bed</td><td>Who</td></tr><tr><td><p>a|b</p></td><td>Ana</td></tr></table>",
    )
    assert page.text == "## When\n\nIn ~~May~~ June\n\n| Bed | Who |\n| --- | --- |\n| a\\|b | Ana |"
    assert (page.title, page.url) == ("Roses", "https://example.com/r")


def test_csv_is_a_table(read):
    page = read("beds.csv", 'Spring;;\r\nBed;Who;\r\n;;\r\n1;"Zoë\r\nand Bo";\r\n'.encode("cp1252"))
    assert page.text == "Spring\n\n| Bed | Who |\n| --- | --- |\n| 1 | Zoë and Bo |"


def test_word_with_tracked_changes_accepted(read):
    document = docx.Document()
    document.add_heading("When", 2)
    paragraph = document.add_paragraph("Opens in ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>May</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>June</w:t></w:r></w:ins>"))
    document.add_paragraph("Gloves", "List Bullet")
    table = document.add_table(2, 2)
    for place, text in enumerate(["Bed", "Who", "1", "Ana"]):
        table.cell(*divmod(place, 2)).text = text
    untouched = read("Plan.docx", saved(document))
    assert untouched.text == "## When\n\nOpens in June\n\n- Gloves\n\n| Bed | Who |\n| --- | --- |\n| 1 | Ana |"
    assert untouched.author is None and untouched.at.year > 2013

    document.core_properties.last_modified_by, document.core_properties.modified = "Bo", MAY
    page = read("Plan.docx", saved(document))
    assert (page.title, page.author, page.at) == ("Plan", "Bo", MAY)


def test_a_workbook_gives_each_visible_sheet_as_it_is_shown(read):
    rows = [["Budget"], [], ["Due", "Share", "Cost"], [date(2026, 6, 9), 0.015, 1200]]
    book = workbook({"Costs": rows, "Hidden": [["x"]], "Empty": [], "People": [["Who"], ["Ana"]]})
    book["Costs"]["B4"].number_format, book["Costs"]["C4"].number_format = "0.0%", "[$€-407] #,##0"
    book["Hidden"].sheet_state = "hidden"
    assert read("b.xlsx", saved(book)).text == (
        "## Costs\n\nBudget\n\n| Due | Share | Cost |\n| --- | --- | --- |\n| 2026-06-09 | 1.5% | €1200 |\n\n"
        "## People\n\n| Who |\n| --- |\n| Ana |"
    )


def test_a_deck_gives_slides_with_notes(read):
    slides = deck({"When": "June\nRain or shine", "": "Thanks", "Spare": "hidden"})
    slides.slides[0].notes_slide.notes_text_frame.text = "Say it twice."
    slides.slides[2].element.set("show", "0")
    assert read("d.pptx", saved(slides)).text == (
        "## When\n\n- June\n- Rain or shine\n\nSay it twice.\n\n## Slide 2\n\nThanks"
    )


def test_a_pdf_is_unwrapped(read):
    lines = ["When", "The greenhouse opens to all visitors and members on", "9 June.", "Bring gloves."]
    page = read("download", pdf(lines, {"/Author": "Ana", "/ModDate": "D:20260504120000+02'00'"}, "When"))
    assert page.text == f"# When\n\n{lines[1]} 9 June.\n\nBring gloves."
    assert (page.author, page.at) == ("Ana", MAY)


def test_page_numbers_and_running_heads_are_dropped():
    pages = ["Plan\nWe open\n1", "Plan\non\n2\nJune\nPage 2 of 3", "Plan\nat\n9"]
    assert without_margins(pages).split("\n") == ["Plan", "We open", "on", "2", "June", "at", "9"]


@pytest.mark.parametrize("form", ["<v {0}>{1}</v>", "{0}: {1}"])
def test_a_transcript_is_a_paragraph_a_turn(read, form):
    said = [("Ana de Vries", "We open"), ("Ana de Vries", "in June &amp; July."), ("Bo", "Agreed.")]
    cues = [*(form.format(*cue) for cue in said), "The plan is this: dig."]
    body = "".join(f"{n}\n00:0{n}.000 --> 00:0{n}.900 align:start\n{cue}\n\n" for n, cue in enumerate(cues))
    page = read("call.vtt", f"WEBVTT\n\nNOTE not said\n\n{body}")
    assert page.text == "Ana de Vries: We open in June & July.\n\nBo: Agreed. The plan is this: dig."
    assert page.living is False


@pytest.mark.parametrize(
    ("name", "content", "words", "fault"),
    [
        ("a.docx", b"PK\x03\x04cut", "damaged", True),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\0\0", "password", True),
        ("a.pdf", pdf(["x"], password="p"), "password", True),
        ("a.pdf", pdf([]), "scan", False),
        ("a.txt", bytes(range(256)), "something else", True),
        ("a.md", " \n", "empty", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(read, name, content, words, fault):
    skipped = read(name, content)
    assert words in skipped.reason and skipped.fault == fault


def test_real_minutes(shared):
    with export_files(shared / "samples/documents") as files:
        pages = list(export.read(export.recognise(files), ImportOptions()))
    assert len(pages) == 2
    for page in pages:
        assert page.text.count("\n") > 700
        assert [junk for junk in ("base64", "![][image", "\\-", "\\[") if junk in page.text] == []
