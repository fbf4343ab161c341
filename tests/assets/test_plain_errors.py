import pytest
import sqlalchemy as sa

from assets.plain_errors import DISK_FULL, plain_error


def test_a_full_ledger_is_one_message_without_the_statement(home):
    with pytest.raises(sa.exc.OperationalError) as raised, home.ledger.write() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1")
        connection.exec_driver_sql("INSERT INTO marks VALUES ('big', ?)", ("private words " * 100_000,))
    assert str(plain_error(raised.value)) == DISK_FULL


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(OSError) as raised:
        tmp_path.read_text()
    assert str(plain_error(raised.value)).startswith(f"{tmp_path}: ")


def test_a_bug_keeps_its_traceback(home):
    with pytest.raises(sa.exc.IntegrityError) as raised, home.ledger.write() as connection:
        connection.exec_driver_sql("INSERT INTO marks VALUES ('empty', NULL)")
    assert plain_error(raised.value) is None
    assert plain_error(KeyError("key")) is None
