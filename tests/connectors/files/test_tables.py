import csv
import io

import pytest

from connectors.files.tables import Row, read_table

ROWS = [("Key", "Note", "Note"), ("A-1", 'one, two; "three"\nfour, five, six, seven', ""), ("A-2", "1,5", "x")]


def saved(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("above", [[], [("Export, March",)], [("Export", "", ""), ("", "", "")]])
def test_separators_and_titles_give_the_same_table(separator, above):
    table = read_table(saved([*above, *ROWS, (), ("", "", "")], separator))
    assert [table.header, *(row.cells for row in table.rows)] == ROWS
    assert [row.line - len(above) for row in table.rows] == [2, 4]
    assert table.columns(" NOTE") == [1, 2]


def test_a_declared_separator_wins_and_counts_as_a_line():
    assert read_table("sep=;\na,b,c;d\n1,2,3;4\n").rows == (Row(3, ("1,2,3", "4")),)


def test_one_column_with_commas_in_some_rows_keeps_its_header():
    table = read_table("Task\nBuy milk\nCall Ana, then Bo\nSleep\n")
    assert (table.header, table.rows[1].cells) == (("Task",), ("Call Ana, then Bo",))


def test_short_rows_are_padded_and_huge_cells_are_kept():
    assert read_table(f"a,b\n{'x' * 300_000}\n1,2\n").rows[0].cells == ("x" * 300_000, "")


def test_an_open_quote_costs_one_row():
    table = read_table('a,b\n1,"oops\n2,two\n')
    assert (table.unclosed, table.rows) == (2, (Row(3, ("2", "two")),))


def test_no_rows():
    assert read_table("\n,,\n").header == ()
