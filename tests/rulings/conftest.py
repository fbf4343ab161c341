import pytest

from tests.rulings.kiln import RECORDS
from tests.scripted import run_night


@pytest.fixture
def kiln(home):
    run_night(home, RECORDS)
    return home
