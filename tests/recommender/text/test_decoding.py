import pytest

from tests.support import read, titles


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("utf-8-sig", "Kettle™ „Maß“ und Mühe"),
        ("utf-16", "Kettle™ „Maß“ und Mühe"),
        ("utf-16-le", "Kettle™ „Maß“ und Mühe"),
        ("cp1252", "Kettle™ „Maß“ und Mühe"),
        ("cp1252", "Théière"),
        ("cp1250", "Wzrost mchów na głazach rzecznych późną jesienią"),
        ("cp1251", "Рост мха на речных камнях"),
        ("gbk", "河石苔藓的生长与霜冻研究"),
        ("cp932", "川石に生える苔の成長と霜"),
        ("iso2022_jp", "川石に生える苔の成長と霜"),
        ("euc_jp", "川石に生える苔の成長と霜"),
        ("big5", "河石苔蘚的生長與霜凍研究"),
        ("koi8_r", "Рост мха на речных камнях"),
        ("cp1253", "Ανάπτυξη βρύων σε πέτρες ποταμών"),
        ("cp949", "강돌에 자라는 이끼의 성장과 서리"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\r\n"])
def test_text_is_the_same_however_it_was_saved(encoding, title, line_end):
    library = read(f"@misc{{a,{line_end}  title = {{{title}}}{line_end}}}".encode(encoding))
    assert titles(library.papers) == [title]


@pytest.mark.parametrize(
    ("declared", "encoding", "title"),
    [
        ("Cp1254", "cp1254", "Taşlarda yosun değişimi"),
        ("ISO8859_2", "iso8859_2", "Późną jesienią"),
        ("GBK", "gbk", "Moss by 王小明"),
        ("Cp1250", "utf-8", "Późną jesienią"),
        ("UTF-8", "cp1252", "Mühe im Café"),
        ("UTF-16", "cp1252", "Mühe im Cafés"),
        ("base64", "cp1252", "Mühe im Café"),
    ],
)
def test_a_declared_encoding_is_used_unless_it_is_wrong(declared, encoding, title):
    text = f"% Encoding: {declared}\n@misc{{a, title = {{{title}}}}}"
    assert titles(read(text.encode(encoding)).papers) == [title]


def test_a_table_from_an_old_mac_is_read():
    assert titles(read("Title\rMühe im Café\r".encode("mac-roman")).papers) == ["Mühe im Café"]


def test_utf8_with_a_stray_byte_is_read_and_its_line_reported():
    text = "@misc{a, title={Café “Обучение”}, author={Martín, Håvard}}\n"
    library = read(text.encode() + b"@misc{b, title={Th\xe9}}")
    assert titles(library.papers) == ["Café “Обучение”", "Thé"]
    assert (library.papers[0].authors[0].name, library.repaired[0].line) == ("Håvard Martín", 2)


def test_a_guessed_code_page_is_reported():
    [note] = read("@misc{a, title={Обучение с подкреплением}}".encode("cp1251")).repaired
    assert "read as Windows-1251" in note.reason
