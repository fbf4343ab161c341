import pytest

from tests.wiki_repo.team import RECORDS, publish


@pytest.fixture
def published(home):
    publish(home, *RECORDS)
    return home
