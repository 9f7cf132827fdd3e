"""Bytes to text."""

import codecs
import re
from contextlib import suppress

import chardet

_ENCODINGS = (
    "utf-8 utf-16 utf-16-le utf-16-be cp1250 cp1251 cp1252 cp1253 koi8-r gb18030 big5 cp932 euc-jp "
    "iso2022_jp_2 cp949"
).split()
_OLD_MAC_ENCODINGS = [*(name for name in _ENCODINGS if name != "cp1252"), "mac-roman"]
# A few accents fit several code pages about equally, and this one is the most common.
_WEIGHTS: dict[str | None, float] = {"cp1252": 1.25}
# As JabRef and XML state it.
_DECLARED = re.compile(rb"(?:^% ?Encoding: ?|<\?xml[^<>]*encoding=.)([\w-]{3,20})", re.MULTILINE)


def decode(data: bytes) -> tuple[str, str]:
    """A file's text, with `\\n` line ends and no byte-order marks, and its encoding."""
    encoding = _encoding_of(data)
    text = data.decode(encoding, "stray-bytes" if encoding == "utf-8" else "replace")
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return text.replace("\r", "\n"), encoding


def _encoding_of(data: bytes) -> str:
    # One pasted byte in a UTF-8 file would make chardet choose a code page for all of it.
    text = data.decode(errors="replace")
    invalid = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) - invalid > invalid:
        return "utf-8"
    if invalid and (declared := _DECLARED.search(data[:500])):
        with suppress(LookupError, UnicodeError):  # an editor may have saved it in another since
            data.decode(name := codecs.lookup(declared[1].decode()).name)
            if "%<".encode(name) == b"%<" and name != "iso8859-1":  # which often means Windows-1252
                return name
    encodings = _OLD_MAC_ENCODINGS if b"\r" in data and b"\n" not in data else _ENCODINGS
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) or 1,
        include_encodings=encodings,
        compat_names=False,
    )
    best = max(guesses, key=lambda one: one["confidence"] * _WEIGHTS.get(one["encoding"], 1))
    return best["encoding"] or "utf-8"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("stray-bytes", _as_windows_1252)
