import pytest

from connectors.files.decoding import BadFileError, decode, load_json, parse_json
from connectors.files.walking import export_files
from tests.connectors.files.saved import folder

TEXT = "Zoë’s price is 5 €\nsecond line, café"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_prefix_may_end_inside_a_character(encoding):
    data = TEXT.encode(encoding)
    assert all(TEXT.startswith(decode(data[:end])) for end in range(8, len(data)))


def test_one_windows_byte_does_not_spoil_the_utf8_around_it():
    assert decode("naïve ".encode() + b"caf\xe9 " + "日本".encode()) == "naïve café 日本"


def test_half_an_emoji_is_replaced_and_a_whole_one_is_kept():
    assert parse_json(r'["\ud83d\ude00 \ud83d"]') == ["😀 \ufffd"]


def test_bad_json_names_its_line(tmp_path):
    with export_files(folder(tmp_path, {"a.json": '{\n"a": 1,\n"b" 2}'})) as [file], pytest.raises(BadFileError) as bad:
        load_json(file)
    assert bad.value.skipped().where == f"{tmp_path}/a.json:3"
