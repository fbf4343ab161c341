"""Real exports, from import to a wiki that verifies. Each importer's own tests hold the counts."""

from datetime import date

import pytest

from connectors.importer import ImportOptions
from connectors.importing import import_paths
from nightwiki.updating.update import update_claims, update_facts
from tests.scripted import facts_of
from wiki_repo.publishing import publish_wiki
from wiki_repo.verification import verify_wiki

NIGHT = date(2026, 6, 1)


@pytest.mark.parametrize("export", ["slack-threads", "jira-csv", "documents/k8s-sig-node-2024.md"])
def test_a_real_export_runs_through_a_night_and_a_second_night_does_nothing(shared, home, export):
    def night():
        assert not import_paths(home, [shared / "samples" / export], ImportOptions()).faults
        read = update_claims(home, NIGHT).counts["passages read"]
        update_facts(home, NIGHT)
        return read > 0, publish_wiki(home, NIGHT).commit is not None

    assert night() == (True, True)
    assert facts_of(home)
    assert verify_wiki(home) == []
    assert night() == (False, False)
