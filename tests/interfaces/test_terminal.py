import io
import json
import sys

import pytest

from interfaces.cli.terminal import print_json, progress_bar, say
from nightwiki.updating.progress import report_progress

ODD = "[bold]a[/x] :smile: \x1b]0;title\x07 \x9b2J \u202eb\r\nc"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_text_stays_text_on_one_line(stream, monkeypatch):
    monkeypatch.setattr(sys, "stdout", stream())
    say(ODD)
    assert sys.stdout.getvalue() == "[bold]a[/x] :smile: \ufffd]0;title\ufffd \ufffd2J \ufffdb c\n"


def test_json_keeps_the_text_and_holds_no_control_character(capsys):
    print_json(iter([ODD, "b"]))
    out = capsys.readouterr().out
    assert json.loads(out) == [ODD, "b"]
    assert out.replace("\n", "").isprintable()


@pytest.mark.parametrize(("stream", "drawn"), [(io.StringIO, False), (Terminal, True)])
def test_progress_is_drawn_only_at_a_terminal(stream, drawn, monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream())
    with progress_bar("Starting"):
        report_progress("Reading", 4, 4)
        report_progress("Reconciling", 1, 4)
    assert ("Reconciling" in sys.stderr.getvalue(), "25%" in sys.stderr.getvalue()) == (drawn, drawn)
    assert capsys.readouterr().out == ""
