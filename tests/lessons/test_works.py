import pytest

from nightwiki.lessons.local.reader import LocalSessionReader
from nightwiki.lessons.reader import Wording
from nightwiki.lessons.works import Work, recognise
from nightwiki.reading.embedding import embedder

KNOWN = [
    ("Do the usual for Ormsby", "Invoice 311 to Ormsby: four days of surveying, due in 30 days.", "Add the PO number."),
    ("Write the site diary", "Site diary: dry, six on site, footings poured.", "Give the temperature."),
]


@pytest.mark.parametrize(
    ("request_", "fitting"),
    [
        ("invoice Ormsby for three days of surveying", [0]),
        ("today's site diary, rain all morning", [1]),
        ("invoice Tolland for three days of surveying", []),
        ("translate this poem into Welsh", []),
        ("", []),
    ],
)
def test_a_request_is_known_by_what_the_agent_answered_too(request_, fitting):
    def work(task, answer, rule):
        vectors = embedder().embed([request_, task, rule])
        return Work((task,), (f"{task} {answer}",), (rule,), float((vectors[1:] @ vectors[0]).max()))

    chances = recognise(embedder(), request_, [work(*each) for each in KNOWN])
    assert [place for place, chance in enumerate(chances) if chance >= 0.5] == fitting


DRAFT = "Site diary: 14 degrees, dry, six on site, footings poured."
OLDER = Wording("Give the temperature.", "Write the site diary", "diary", (DRAFT.replace("14 degrees, ", ""), DRAFT))


@pytest.mark.parametrize(
    ("said", "redone", "relation"),
    [
        ("The logger records the weather by itself now.", "Site diary: six on site, footings poured.", "replaces"),
        ("Name the foreman.", f"{DRAFT} Foreman: Ola.", "apart"),
        ("Name the foreman.", "Done.", "apart"),
    ],
)
def test_a_correction_replaces_the_rule_whose_effect_it_undid(said, redone, relation):
    newer = Wording(said, "Today's log for the plot", "diary", (DRAFT, redone))
    assert list(LocalSessionReader(embedder()).relate([(OLDER, newer)])) == [relation]
