from datetime import date

from tests.scripted import record, run_night
from wiki_repo.publishing import publish_wiki


def test_expired_work_leaves_its_page_with_the_next_commit_and_returns_when_spoken_of(home):
    def night(day, *records):
        run_night(home, records, day)
        committed = publish_wiki(home, day).commit is not None
        return committed, "firing" in (home.wiki / "knowledge/projects/kiln.md").read_text(encoding="utf-8")

    blocked = "Kiln / firing is blocked"
    assert night(date(2026, 3, 3), record("a", f"{blocked}\nKiln / glaze is matte")) == (True, True)
    assert night(date(2026, 4, 1)) == (False, True)
    assert night(date(2026, 4, 2), record("b", "Wheel / speed is slow", 24 * 30)) == (True, False)
    assert night(date(2026, 4, 3), record("c", blocked, 24 * 31)) == (True, True)
