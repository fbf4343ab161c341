from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from nightwiki.ledger.erasing import erase_records
from nightwiki.ledger.records import delete_records, store_records
from nightwiki.ledger.versions import all_latest, load_versions
from nightwiki.model.history import History
from tests.scripted import START, deletion, page, record


def store(home, *records, **options):
    with home.ledger.write() as connection:
        counts = store_records(connection, records, **options)
    return counts.new, counts.edited, counts.unchanged, counts.refused


def texts(home, original):
    with home.ledger.read() as connection:
        versions = load_versions(connection, [original.key]).get(original.key, [])
    return ["deleted" if version.deleted else version.text for version in versions]


def test_the_same_content_is_stored_once_even_from_a_later_download(home):
    assert store(home, page("p", "one")) == (1, 0, 0, 0)
    assert store(home, page("p", "one"), page("p", "one", 50)) == (0, 0, 2, 0)
    assert store(home, page("p", "two", 20)) == (0, 1, 0, 0)
    assert texts(home, page("p", "")) == ["one", "two", "one"]


def test_the_same_time_with_other_content_is_a_new_version(home):
    first, second = page("p", "one"), page("p", "two")
    store(home, first, second, first)
    assert texts(home, first) == ["one", "two"]
    store(home, first, shelves={first.key: "shelf"})
    assert texts(home, first) == ["one", "two", "one"]


def test_an_old_export_does_not_bring_back_what_was_deleted_but_the_live_source_does(home):
    said = record("m", "one")
    store(home, said, deletion(said, 5))
    store(home, said)
    assert texts(home, said) == ["one", "deleted"]
    store(home, said, shelves={said.key: "shelf"})
    assert texts(home, said) == ["one"]
    with home.ledger.write() as connection:
        assert delete_records(connection, [said.key, "no|such|key"], START) == 1


def test_what_was_erased_stays_erased(home):
    private, forgotten = record("a", "one"), record("b", "two")
    store(home, private, forgotten)
    with home.ledger.write() as connection:
        erase_records(connection, [private.key], "private")
        erase_records(connection, [forgotten.key], "forgotten")
    assert store(home, private, forgotten) == (0, 0, 0, 2)
    store(home, private, forgotten, shelves={private.key: "s", forgotten.key: "s"})
    assert (texts(home, private), texts(home, forgotten)) == (["one"], [])


def test_an_old_export_adds_no_comment_to_what_has_turned_private(home):
    host, comment = page("p", "one"), record("c", "two", parent="p", source="notion")
    store(home, host)
    with home.ledger.write() as connection:
        erase_records(connection, [host.key], "private")
    assert store(home, host, comment) == (0, 0, 0, 2)
    assert texts(home, comment) == []
    store(home, host, comment, shelves={host.key: "s", comment.key: "s"})
    assert texts(home, comment) == ["two"]


def test_secrets_and_control_characters_are_gone_before_storage(home):
    token = "ghp_" + "a1B2" * 9
    store(home, page("p", f"\x1b[31mkey\x00 {token}\r\nend", title=token, fields={"Password": "k9$fjw72Lq"}))
    with home.ledger.read() as connection:
        (stored,) = all_latest(connection)
    assert stored.body == "[secret]\nPassword: [secret]\nkey [secret]\nend"


def test_keys_of_different_records_differ(home):
    assert store(home, record("c", "x", source="a|b"), record("c", "x", source="a", site="b|"))[0] == 2


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=8), st.randoms(use_true_random=False))
def test_a_history_does_not_depend_on_arrival_order(contents, rng):
    def timeline(sightings):
        history = History([])
        for hour, content in sightings:
            history.add(START + timedelta(hours=hour), content, observed=False)
        return [(at, stamp.fingerprint) for at, stamp in history.timeline()]

    sightings = list(enumerate(contents))
    assert timeline(rng.sample(sightings * 2, 2 * len(sightings))) == timeline(sightings)
    assert timeline(sightings)[-1][1] == contents[-1]
