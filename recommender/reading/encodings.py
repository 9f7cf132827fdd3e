"""Bytes to text."""

import codecs
import re

from recommender.reading.findings import Findings

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_SAMPLE_BYTES = 1_000_000
_SYNTAX = b"@misc{a,}"  # a guess must leave ASCII as it is


def decode(data: bytes, findings: Findings) -> str:
    """The file's text with `\\n` line ends. A guessed encoding is reported as a repair."""
    if wide := _wide_encoding(data):
        text = data.decode(wide, errors="replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            text, encoding = _decode_legacy(data)
            line = (data.count(b"\n", 0, error.start) or data.count(b"\r", 0, error.start)) + 1
            findings.repair(line, f"Text that is not UTF-8 was read as {encoding}.")
    # Files joined with `cat` have byte-order marks in the middle.
    return (
        text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    )


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_legacy(data: bytes) -> tuple[str, str]:
    text = data.decode(errors="surrogateescape")
    runs = _HIGH_BYTES.findall(data[:_SAMPLE_BYTES].replace(b"\xa0\xa0", b""))  # not indents
    high = sum(map(len, runs))
    # Western text has single accented letters; other scripts have whole words of high bytes.
    mostly_words = sum(len(run) for run in runs if len(run) > 3) > high / 2
    if mostly_words and len(_STRAY_BYTE.findall(text, 0, _SAMPLE_BYTES)) > high / 3:
        from charset_normalizer import from_bytes  # slow to import, and rarely needed

        lines = (line for line in data[:_SAMPLE_BYTES].splitlines() if not line.isascii())
        for guess in from_bytes(b"\n".join(lines)):
            if _SYNTAX.decode(guess.encoding, errors="replace") == _SYNTAX.decode():
                return data.decode(guess.encoding, errors="replace"), guess.encoding
    # Byte by byte, since a pasted entry can be Windows-1252 in a file that is otherwise UTF-8.
    return _STRAY_BYTE.sub(_as_windows_1252, text), "Windows-1252"


def _as_windows_1252(match: re.Match[str]) -> str:
    return match[0].encode(errors="surrogateescape").decode("cp1252", errors="ignore")
