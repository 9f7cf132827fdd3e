"""Plain text to TeX. No backslash of the text survives, so it can never become a command."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from recommender.text.symbols import (
    BLACKBOARD,
    LETTERS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    SYMBOLS,
    TEXT_ACCENTS,
    TEXT_SYMBOLS,
)

# Those that LaTeX has with no more than amssymb.
_MATH_COMMANDS = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta "
    "Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell infty leq geq neq approx sim simeq equiv propto "
    "ll gg lesssim gtrsim in notin subset subseteq cup cap wedge vee oplus otimes odot circ star "
    "cdot nabla partial sum prod int forall exists top perp mapsto leftrightarrow Rightarrow "
    "Leftrightarrow uparrow downarrow langle rangle".split()
)
_COMMANDS = {
    **{SYMBOLS[name]: f"{{$\\{name}$}}" for name in _MATH_COMMANDS},
    **{sign: f"{{$\\mathbb{{{letter}}}$}}" for letter, sign in BLACKBOARD.items()},
    **{sign: f"{{\\{name}}}" for name, sign in (LETTERS | TEXT_SYMBOLS).items()},
    "√": "{$\\surd$}",
    # The spellings that Zotero knows.
    "å": "{\\r a}",
    "Å": "{\\r A}",
}
_ONLY_IN_T1 = {
    "dh": "ð", "DH": "Ð", "dj": "đ", "DJ": "Đ", "ng": "ŋ", "NG": "Ŋ", "th": "þ", "TH": "Þ",
    "guillemetleft": "«", "guillemetright": "»", "guillemotleft": "", "guillemotright": "",
    "guilsinglleft": "‹", "guilsinglright": "›", "quotedblbase": "„", "quotesinglbase": "‚",
}  # fmt: skip
# Commands that need fontenc or amssymb, with the character that stands for each, if any.
_FROM_PACKAGES = {
    **{
        name: (
            sign,
            f"\\ProvideTextCommandDefault{{\\{name}}}{{\\UseTextSymbol{{T1}}{{\\{name}}}}}",
        )
        for name, sign in _ONLY_IN_T1.items()
    },
    "k": ("\u0328", r"\ProvideTextCommandDefault{\k}{\UseTextAccent{T1}{\k}}"),
    "mathbb": ("", r"\providecommand{\mathbb}{\mathbf}"),
    "lesssim": ("", r"\providecommand{\lesssim}{\leq}"),
    "gtrsim": ("", r"\providecommand{\gtrsim}{\geq}"),
}
# Tells pdfLaTeX what to print for a character that it lacks. Other engines print the character.
_DECLARE = (
    r"\def\bibscoutsign#1#2#3{\ifdefined\DeclareUnicodeCharacter"
    r"\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi\fi}"
)
_SPECIALS = {sign: "\\" + sign for sign in "#$%&_"} | {sign: _COMMANDS[sign] for sign in "\\{}~^"}
_ACCENTS = {mark: command for command, mark in TEXT_ACCENTS.items()}
_PLAIN_SCRIPTS = {sign: plain for plain, sign in (*SUPERSCRIPTS.items(), *SUBSCRIPTS.items())}

_SPECIAL = r"[#$%&_\\{}~^]|-(?=-)"
_SCRIPTS = f"[{''.join(SUPERSCRIPTS.values())}]+|[{''.join(SUBSCRIPTS.values())}]+"
_NON_ASCII = r"[a-zA-Z][\u0300-\u036f]+|[^\x00-\x7f]"
_IN_EVERY_LATEX = re.compile("[\0-\u0125–—‘’“”]")
_GREEK_WORD = "[\u0386-\u03ce]{3,}"
_NEEDS_MATHS = re.compile(rf"({_SCRIPTS})|{_GREEK_WORD}|{_SPECIAL}|[^\x00-\x7f]")
_NEEDS_ESCAPE = re.compile(_SPECIAL)
_NEEDS_ACCENT = re.compile(rf"{_SPECIAL}|{_NON_ASCII}")
_NEEDS_COMMAND = re.compile(rf"({_SCRIPTS})|{_SPECIAL}|{_NON_ASCII}")


def as_utf8(text: str) -> str:
    """For names, and fields that BibLaTeX does not print. Only TeX's own signs are escaped."""
    return _NEEDS_ESCAPE.sub(lambda match: _escape(match[0]), text)


def as_utf8_with_maths(text: str) -> str:
    """For BibLaTeX. Letters stay as they are, and symbols are maths, which every engine has."""

    def encode(match: re.Match[str]) -> str:
        if match[1]:
            return _script(match[1])
        return command if "$" in (command := _COMMANDS.get(match[0], "")) else _escape(match[0])

    return _NEEDS_MATHS.sub(encode, text)


def preamble(printed: str) -> str:
    """Definitions with which pdfLaTeX sets this TeX with no packages. They replace none."""
    decomposed = unicodedata.normalize("NFD", printed)
    lines = [
        definition
        for command, (sign, definition) in _FROM_PACKAGES.items()
        if re.search(rf"\\{command}\b", printed) or (sign and sign in decomposed)
    ]
    # biber writes a letter and its accents as one character.
    signs = set(unicodedata.normalize("NFC", printed))
    if unknown := sorted(sign for sign in signs if not _IN_EVERY_LATEX.match(sign)):
        lines.append(_DECLARE)
        lines += [f"\\bibscoutsign{{{s}}}{{{ord(s):04X}}}{{{as_ascii(s)}}}" for s in unknown]
    return "\n".join(lines)


def as_prose(text: str) -> str:
    """For fields that classic styles do not print: accents are commands, and nothing is lost."""
    return _NEEDS_ACCENT.sub(lambda match: _letter(match[0]) or _escape(match[0]), text)


def as_ascii(text: str) -> str:
    """For classic BibTeX and pdfLaTeX. What they have no command for is transliterated."""
    return _NEEDS_COMMAND.sub(
        lambda match: _script(match[1]) if match[1] else _command(match[0]), text
    )


def _escape(sign: str) -> str:
    return "-{}" if sign == "-" else _SPECIALS.get(sign, sign)


def _script(signs: str) -> str:
    position = "^" if signs[0] in SUPERSCRIPTS.values() else "_"
    return f"{{${position}{{{''.join(_PLAIN_SCRIPTS[sign] for sign in signs)}}}$}}"


@lru_cache(maxsize=4096)
def _letter(letter: str) -> str | None:
    """A Latin letter with one accent, in the form that BibTeX can sort and abbreviate."""
    if letter in LETTERS.values():
        return _COMMANDS[letter]
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not (base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS):
        return None
    accent = _ACCENTS[marks[0]]
    return f"{{\\{accent}{' ' if accent.isalpha() else ''}{base}}}"


@lru_cache(maxsize=4096)
def _command(sign: str) -> str:
    if sign.isascii():
        return _escape(sign)
    if command := _letter(sign) or _COMMANDS.get(sign):
        return command
    base, *marks = list(unicodedata.normalize("NFD", sign))
    if base.isascii() and base.isalpha() and marks and all(mark in _ACCENTS for mark in marks):
        for mark in marks:  # stacked, as in Vietnamese
            base = f"\\{_ACCENTS[mark]}{{{base}}}"
        return f"{{{base}}}"
    return as_utf8(anyascii(sign))
