import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.slack.feedback.orders import Order, read_orders

SHOWN = ["C12", "F8", "KLN-9", "KLN-91", "acme/kiln#4"]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("C12 17 April", Order("maybe", "C12", "17 April")),
        ("*c12*: should be 17 April.", Order("maybe", "C12", "17 April")),
        ("`F8=ship it by rail`", Order("answer", "F8", "ship it by rail")),
        ("<@UBOT> C12 is not a conflict!", Order("dismiss", "C12")),
        ("C12 side 2", Order("side", "C12", "2")),
        ("F8 is wrong", Order("wrong", "F8")),
        ("mute <https://jira.example/browse/KLN-91|KLN-91>", Order("mute", "KLN-91")),
        ("snooze acme/kiln#4 until Friday", Order("snooze", "acme/kiln#4", "until Friday")),
        ("Thanks!\nundo r4", Order("undo", "R4")),
        ("C99 mute", Order("mute", "C99")),
    ],
)
def test_a_ruling_is_recognised(text, order):
    assert read_orders(text, SHOWN, "UBOT") == [order]


@pytest.mark.parametrize(
    "text",
    [
        "thanks, good catch",
        "C12 17 April?",
        "I think C12 is wrong",
        "C12 is one for Sam to look into on Monday",
        "KLN-91 is done",
        "F1 was fun",
        "wrong channel",
        "mute C12 if you like",
        "&gt; C12 wrong",
        "C12",
    ],
)
def test_talk_is_not(text):
    assert read_orders(text, SHOWN, "UBOT") == []


@given(st.lists(st.sampled_from([*SHOWN, "undo", "snooze", "=", " ", "\n", "<@UBOT>", "side"]) | st.text(max_size=4)))
def test_any_text_can_be_read(pieces):
    assert len(read_orders("".join(pieces), SHOWN, "UBOT")) <= 10
