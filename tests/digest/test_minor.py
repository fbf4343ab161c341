"""What stays in the thread, each beside the nearest thing that leads."""

from dataclasses import replace
from datetime import timedelta

import pytest

from nightwiki.model.claim import Quote
from nightwiki.model.value import Value
from tests.digest.mornings import Reader, after, march, morning, on, said, words, written
from tests.scripted import deletion, run_night

NEWS = said("news", "Loom / speed is now 5%", 4)


class Chatty(Reader):
    """It quotes whole messages, takes `yes` and `no` for such, and takes a reply for acceptance."""

    def extract(self, passages):
        for passage, reading in zip(passages, super().extract(passages), strict=True):
            replies = tuple(Quote(n, part.text) for n, part in enumerate(passage.parts) if part.text == "agreed")
            yield replace(reading, drafts=tuple(replace(_typed(draft), support=replies) for draft in reading.drafts))


class Local(Chatty):
    name = "local stand-in"


def _typed(draft):
    text = draft.says.value.text
    return (
        replace(draft, says=replace(draft.says, value=Value("yes-no", text, text))) if text in {"yes", "no"} else draft
    )


def on_top(home, day, *records, reader=Chatty):
    run_night(home, records, march(day), reader())
    return [text for text in words(morning(home).top) if not text.startswith("Loom")]


@pytest.mark.parametrize(("hours", "leads"), [(0.2, False), (5, True)])
def test_a_remark_that_is_put_right_at_once_is_no_change(team, hours, leads):
    remarks = said("a", "Kiln / seats is 10", 4), said("b", "Kiln / seats is now 20", 4, hours)
    digest = after(team(), 5, NEWS, *remarks)
    (line,) = (line for line in digest.lines if line.subject == "Kiln")
    assert (line.leads, "was 10" in words([line])[0]) == (leads, leads)


@pytest.mark.parametrize(("now", "leads"), [("a, b, c, d, e, f, g, h, z", False), ("p, q, r, s, t, u, v, w, x", True)])
def test_a_list_that_is_touched_up_does_not_lead(team, now, leads):
    home = team()
    assert not on_top(home, 4, said("a", "Kiln / tour is now a, b, c, d, e, f, g, h, i", 3))
    assert bool(on_top(home, 5, said("b", f"Kiln / tour is now {now}", 4))) == leads


def test_no_item_of_a_list_of_things_done_leads(team):
    done = "\n".join(f"Kiln / {part} is now oak" for part in ("shelf", "door", "lid"))
    digest = after(team(), 5, NEWS, said("a", done, 4))
    assert ([line.subject for line in digest.top], len(digest.thread)) == (["Loom"], 3)


def test_a_choice_in_a_comment_does_not_lead_but_an_amount_does(team):
    comments = [
        said(name, f"Kiln / {name} is now {value}", 4, source="notion", parent="spec")
        for name, value in (("shelf", "oak"), ("budget", "€900"))
    ]
    digest = after(team(), 5, *comments)
    assert ([text[:11] for text in words(digest.top)], len(digest.thread)) == (["Kiln: budge"], 1)


@pytest.mark.parametrize("accepted", [False, True])
def test_a_choice_in_a_reply_leads_only_if_someone_takes_it_up(team, accepted):
    thread = [said("a", "Any thoughts", 4), said("b", "Kiln / shelf is now oak", 4, 0.1, parent="a")]
    thread += [said("c", "agreed", 4, 0.2, parent="a", author="Bo Chen")] if accepted else []
    assert bool(on_top(team(), 5, *thread)) == accepted


@pytest.mark.parametrize(("together", "leading"), [(True, 1), (False, 2)])
def test_a_yes_or_no_that_moves_with_another_answer_is_the_same_news(team, together, leading):
    home, both = team(), ["Kiln / seats is 10", "Kiln / annex is yes"]
    texts = ["\n".join(both)] if together else both
    on_top(home, 4, *(said(f"a{n}", text, 3, n) for n, text in enumerate(texts)))
    top = on_top(home, 5, said("b", "Kiln / annex is now no\nKiln / seats is now 8", 4))
    assert (len(top), top[0][:11]) == (leading, "Kiln: seats")


@pytest.mark.parametrize(
    ("value", "accepted", "leads"),
    [("oak", False, False), ("oak", True, True), ("oak?", True, False), ("9 April 2026", False, True)],
)
def test_the_local_reader_needs_more_than_one_remark_for_a_decision(team, value, accepted, leads):
    reply = [said("b", "agreed", 4, 0.1, parent="a", author="Bo Chen")] if accepted else []
    assert bool(on_top(team(), 5, said("a", f"Kiln / show is now {value}", 4), *reply, reader=Local)) == leads


def test_a_dispute_that_is_settled_leads_and_a_page_that_catches_up_does_not(team):
    home, dispute = team(), said("a", "Kiln / fee is 3%", 3)
    after(home, 4, dispute, said("b", "Kiln / launch is now 17 April 2026", 3))
    mended = written("spec", "Kiln / launch is 17 April 2026\n\nKiln / fee is 2%", 4)
    digest = after(home, 5, mended, deletion(dispute, on(4)))
    assert [[text[:9] for text in words(part)] for part in (digest.top, digest.thread)] == [
        ["Kiln: fee"],
        ["Kiln: lau"],
    ]


def test_an_accepted_proposal_is_credited_to_whoever_agreed_too(home):
    on_top(home, 3, written("spec", "Kiln / racks is 4", 1), NEWS)
    proposal = said("ask", "Kiln / racks is now 6", 4)
    later = {
        "id": "yes",
        "text": "agreed",
        "author": "Bo Lindqvist",
        "parent": "ask",
        "at": proposal.at + timedelta(minutes=5),
    }
    [line] = on_top(home, 5, proposal, proposal.model_copy(update=later))
    assert f"(proposed by {proposal.author}, agreed by Bo Lindqvist, " in line
