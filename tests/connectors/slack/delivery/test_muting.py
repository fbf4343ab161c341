from assets.delivering import deliver
from assets.hearing import hear_rulings
from nightwiki.ledger.sources import SourceState, save_source
from tests.connectors.slack.delivery.world import text_of
from tests.connectors.standin import NO_WAITING
from tests.digest.mornings import after


def test_a_line_about_items_that_were_not_read_is_muted_by_reply(world, with_news):
    home = with_news()

    def fail(*items):
        with home.ledger.write() as connection:
            save_source(connection, SourceState(name="slack", failures=dict.fromkeys(items, "it is gone")))

    fail("a")
    deliver(home, retry=NO_WAITING)
    top = world.posts()[0]
    assert "it is gone · *slack-items*" in text_of(top)
    world.say("slack-items mute", "C3", top["ts"])
    hear_rulings(home, NO_WAITING)
    assert "slack-items is muted" in text_of(world.posts()[-1])
    fail("a", "b")
    assert after(home, 5).problems == ()
