import re

from hypothesis import given
from hypothesis import strategies as st

from assets.delivering import deliver
from connectors.slack.convert import is_digest
from connectors.slack.delivery.markup import to_mrkdwn
from nightwiki.digest.conflicts import shown_side
from nightwiki.digest.wording import clip, link, spans
from nightwiki.home import Home
from nightwiki.ledger.deliveries import posted_since
from tests.connectors.slack.delivery.world import text_of
from tests.connectors.standin import NO_WAITING
from tests.digest.mornings import begin, march, night, said, ticket
from tests.scripted import conflicts_of

TRICKY = st.lists(
    st.sampled_from(["<!channel>", "<@UANA>", "<https://x.example|y>", "|", ">", "&lt;", "*", "`", "\n", "😀" * 90])
    | st.text(max_size=8)
).map("".join)


def test_each_conflict_has_its_own_message_with_numbered_sides(world, with_news):
    home = with_news()
    deliver(home, retry=NO_WAITING)
    dispute = next(conflict for conflict in conflicts_of(home) if conflict.kind == "disputed")
    assert text_of(world.posts()[1]).splitlines() == [
        f"*{dispute.id}* Needs a decision. Kiln: fee",
        "1. *2%*: “Kiln / fee is 2%” (Sam Ito, <https://notion.example.com/spec|About spec>, 2 Mar)",
        "2. *3%*: “Kiln / fee is 3%” (Ada Byrne, <https://slack.example.com/m1|#kiln>, yesterday)",
        "React :one: or :two: for the side that is right, or :x: for not a conflict. Or reply *C2 = the answer*.",
    ]
    with home.ledger.read() as connection:
        posts = posted_since(connection, march(4))
    assert [(p.channel, p.ts, p.thread_ts) for p in posts] == [
        ("C3", m["ts"], m.get("thread_ts")) for m in world.posts()
    ]
    assert sorted(posts[0].ids) == ["C1", "C2", "F3"]
    assert (posts[1].ids, posts[1].sides) == ((dispute.id,), tuple(map(shown_side, dispute.sides)))


def test_the_connector_knows_every_post_for_a_digest(world, with_news):
    deliver(with_news(), retry=NO_WAITING)
    assert [is_digest({part: post[part]}) for post in world.posts() for part in ("metadata", "blocks")] == [True] * 6


def test_the_agenda_is_a_message_of_its_own(world, with_news):
    home = with_news()
    digest = home.settings.digest.model_copy(update={"agenda": True})
    deliver(
        Home(home.path, home.settings.model_copy(update={"digest": digest}), home.secrets), march(9), retry=NO_WAITING
    )
    top, agenda = (post for post in world.posts() if "thread_ts" not in post)
    assert "Last night's run did not complete" in text_of(top)
    assert "Moved once, 14 days later than 3 Apr" in text_of(agenda)


def test_a_flood_of_long_and_hostile_text_stays_inert_and_within_limits(world, make_home):
    home = begin(world.configured(make_home))
    noise = "<!channel> <@UANA> & 😀 " * 6
    about = {"author": noise * 9, "container": noise * 9, "url": "https://slack.example.com/?" + "a&" * 280}
    sides = [said(f"s{n}", f"Kiln / glaze {noise} is shade {n} {noise}", 3, n, **about) for n in range(11)]
    decisions = [said(f"d{n}", f"Kiln / rule {n} is now {noise}", 3, **about) for n in range(45)]
    night(home, 4, *sides, *decisions, ticket("KLN-1", 3, due=3, container=noise * 50))
    assert deliver(home, retry=NO_WAITING).faults == ()
    everything = "\n".join(f"{post['text']}\n{text_of(post)}" for post in world.posts())
    assert "&lt;!channel&gt;" in everything
    assert {link.split("/")[2] for link in re.findall(r"<([^>]*)>", everything)} <= {
        "slack.example.com",
        "jira.example.com",
    }
    assert "7 more in the wiki" in everything
    assert sum("thread_ts" not in post for post in world.posts()) == 1
    assert not any(call["unfurl_links"] or call["unfurl_media"] for call in world.calls("chat.postMessage"))


@given(TRICKY, TRICKY, TRICKY, st.integers(1, 30))
def test_the_only_markup_is_our_own_link(text, label, path, repeats):
    written = to_mrkdwn(spans(clip(text), link(f"a{label}", f"https://ours.example/{path}")) * repeats, {})
    assert len(written.encode()) <= 3000
    assert not set("<>*`~\n") & set(re.sub(r"<https://ours\.example/[^\s<>|]*\|[^<>]+>", "", written))


def test_only_web_addresses_become_links():
    assert to_mrkdwn(spans(link("all", "!everyone"), link("x", "javascript:alert(1)")), {}) == "allx"
    assert to_mrkdwn(spans(link("https://bank.example", "https://ours.example")), {}) == (
        "<https://ours.example|bank.example>"
    )
