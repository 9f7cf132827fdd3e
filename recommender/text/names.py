"""Authors' names, as bibliographies, databases and conference sites write them."""

import html
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain

import nameparser

from recommender.paper import Author
from recommender.text.cleaning import clean_bibtex, clean_text, repair_mojibake, tidy

NOT_A_NAME = {
    "",
    "others",
    "et al",
    "et al.",
    "et. al.",
    "…",
    "...",
    "等",
    "[no author name available]",
}
_PARTICLES = frozenset(
    "van von der den de del della di da do dos du la le ter ten zu bin ibn al el".split()
)
_SUFFIX = re.compile(r"[JS]r\.?|II|III|IV|2nd|3rd|4th")
_DEGREE = r"Ph\.?\s?D|M\.?Sc|MBA|MPH|DPhil"
# DBLP numbers people who share a name, and Scopus adds its own id.
_TRAILING_EXTRAS = re.compile(r" (?:et\.? al\.?|\d{4}|\((?:\d+|[Ee]ds?\.?|AUTHOR)\))$")

_DEGREES = re.compile(rf"(?:,\s*(?:{_DEGREE}|M\.?D)\.?|\s+Ph\.?D\.?){{1,4}}$")
_INITIALS = re.compile(r"(?:[^\W\d_](?:\.[ -]?|[ -]|$))++")  # "D. E.", "D E" or "J.-P."
_JOINED_INITIALS = re.compile(r"[^\W\d_]{2,3}\.?")  # "DE"
_INITIALS_BEFORE_WORD = re.compile(r"^((?:[A-Z]\.)+)(?=[A-Z][a-z])")  # "T.Ash"
# Words in capitals that are rarely initials: a family name as in "Wei LI", or part of a firm's.
_NOT_INITIALS = frozenset(
    "LI WU XU YU HU LU DU GU SU YE QI NG LIU LEE LIN LUO KIM SUN GAO GUO HAN TAN ZHU CAI CAO PAN "
    "FAN JIN SHI XIE YAN YAO CHO LIM AI UK USA EU".split()
)


def name_from_display(text: str) -> Author | None:
    """A name in reading order, as a conference site gives it. A comma does not invert it."""
    name = clean_text(html.unescape(html.unescape(text)))
    return _from_reading_order(_DEGREES.sub("", name).replace(",", " "))


def _are_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text) or _JOINED_INITIALS.fullmatch(text))


def _from_reading_order(name: str) -> Author | None:
    """ "Ida van der Ark Jr."."""
    words = _INITIALS_BEFORE_WORD.sub(r"\1 ", _TRAILING_EXTRAS.sub("", name)).split()
    if not words:
        return None
    suffix = words.pop() if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) else ""
    start = len(words) - _family_length(words)
    return Author(" ".join(words[start:]), " ".join(words[:start]), suffix)


def _family_length(words: list[str]) -> int:
    """How many of the last words are the family name."""
    if words[0] in _PARTICLES and not words[-1].islower():  # "van der Ark", but not "di wu"
        return len(words)
    # nameparser is twenty times slower than the rest, and only these names need it.
    if any(word.lower() in _PARTICLES or word.islower() for word in words[1:-1]):
        family = nameparser.parse(" ".join(words)).family.split()
        if family and words[-len(family) :] == family:
            return len(family)
    return 1


def _from_inverted(family: str, given: str) -> Author:
    """ "Ash, Tove". A suffix can follow either part."""
    for part, other in ((family, given), (given, family)):
        rest, _, suffix = part.rpartition(" ")
        if rest and _SUFFIX.fullmatch(suffix):
            return Author(rest, other, suffix) if part is family else Author(other, rest, suffix)
    return Author(family, given)


def _from_initials_last(name: str, *, in_list: bool = False) -> Author | None:
    """ "Ash T.R." or "Ash TR Jr", or None for another form.

    `in_list` says that the names around it have this form, so that "Ash LI" has it too.
    """
    words = name.split()
    suffix = words.pop() if len(words) > 2 and _SUFFIX.fullmatch(words[-1]) else ""
    start = len(words)
    while start > 1 and _are_initials(words[start - 1]):
        start -= 1
    family, given = " ".join(words[:start]), " ".join(words[start:])
    if (
        not given
        or _SUFFIX.fullmatch(given)
        or _INITIALS.fullmatch(words[0])
        or "." in family.removeprefix("St.")
    ):
        return None
    could_be_a_word = given in _NOT_INITIALS or (family.isupper() and not _INITIALS.match(given))
    return None if could_be_a_word and not in_list else Author(family, given, suffix)


# These sign papers together with people.
_TEAMS = (
    "group|team|consortium|collaboration|collaborative|collaborators|investigators|contributors|"
    "developers|authors|initiative|network|project|committee|community"
)
_INSTITUTIONS = (
    "academy|academies|administration|agency|alliance|association|authority|board|bureau|"
    "cent(?:er|re)s?|coalition|college|commission|company|corporation|council|department|"
    "directorate|division|federation|forum|foundation|fund|government|hospital|institutes?|"
    "institution|laborator(?:y|ies)|labs?|library|ministry|museum|observatory|office|"
    "organi[sz]ations?|panel|parliament|partnership|program(?:me)?|school|secretariat|services?|"
    r"society|task force|trust|union|university|world bank"
)
_OTHER_WORDS = (
    "national|international|federal|european|american|united|global|nations|research|health|"
    "sciences?|statistics|systems|technolog(?:y|ies)|software|energy|engineering|study|staff|survey|"
    r"google|microsoft|deepmind|openai|nvidia|amazon|facebook|institut[o]?|universi[td]\w+|"
    r"bundes\w+|minist[eè]r\w+|gesellschaft|soci[eé]t[eéà]|sociedad|organiza\w+|agence"
)
_LEGAL_FORMS = r"Inc|Ltd|LLC|GmbH|Corp|PLC|plc"

_LEGAL_FORM = re.compile(rf"(?:{_LEGAL_FORMS})\.?")
_SIGN = re.compile(
    rf"(?<![\w'-])(?:(?i:{_TEAMS}|{_INSTITUTIONS}|{_OTHER_WORDS})|{_LEGAL_FORMS})(?![\w'-])"
    r"|(?<!\S)(?:of|for|on|the|für)(?!\S)"
)
_TEAM = re.compile(rf"^(?:the|for|on behalf) |\b(?:{_TEAMS})\.?$", re.IGNORECASE)
_LAST_WORD = re.compile(rf"\b(?:{_TEAMS}|{_INSTITUTIONS}|{_LEGAL_FORMS})\.?$", re.IGNORECASE)


def _has_organisation_word(text: str) -> bool:
    return bool(_SIGN.search(text))


def _is_team(name: str) -> bool:
    """Whether the organisation is one that may follow people in a list of authors."""
    return bool(_TEAM.search(name))


def _is_complete(name: str) -> bool:
    """Whether the name ends like "Moss Society". "Society for Moss" may go on after "and"."""
    return bool(_LAST_WORD.search(name))


_ALWAYS_SEPARATES = re.compile(r"[;|；、•·](?<![^\s;|；、][•·])")  # not the dot of Catalan's l·l
_AND = re.compile(r"(?:^|,? |,)(?:and|AND|&) ")
_COMMA_OR_AND = re.compile(rf"({_AND.pattern}|, ?)")
# What catalogues put after a name: a degree, a role, or the years of birth and death.
_NOT_PART_OF_NAME = re.compile(rf"(?:{_DEGREE}|author|editor|eds?|\d{{4}}-(?:\d{{4}})?)\.?")
_CJK = r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_WIDE_COMMA_AT_NAME = re.compile(rf"(?<={_CJK}{{2}}) ?[，、；]|(?<=[a-z.])[，、；] ?(?={_CJK})")
# One plain comma inverts a name, as in "山田, 太郎", unless both parts are as long as whole names.
_CJK_LIST = re.compile(
    rf"{_CJK}{{2,4}}(?:, ?{_CJK}{{2,4}}){{2,}}(?:, ?等?)?|{_CJK}{{3}}, ?{_CJK}{{3}}"
)
_MAX_WORDS = 4  # capitalised words, in the name of a person in reading order
_MAX_ORGANISATION_PARTS = 8


def parse_names(*values: str, reading_order: bool = False) -> tuple[Author, ...]:
    """The authors in one record's values, each of which can name one or several.

    "Ana Vel, Ida Ash" is one person's two family names and two given names, unless the caller
    knows that its source writes names in `reading_order`.
    """
    cleaned = (_with_plain_separators(clean_text(value)) for value in values)
    pieces = (piece.strip() for value in cleaned for piece in _ALWAYS_SEPARATES.split(value))
    texts = list(filter(None, pieces))
    # Among names like "Ash, Tove", one without a comma is by convention an organisation.
    among_inverted = len(texts) > 1 and 2 * sum("," in text for text in texts) >= len(texts)
    reading_order = reading_order and len(texts) == 1
    return tuple(author for text in texts for author in _parse(text, among_inverted, reading_order))


def _with_plain_separators(text: str) -> str:
    """Chinese, Japanese and Korean names have no space, so a comma after one ends it."""
    if text.isascii():
        return text
    if _CJK_LIST.fullmatch(text):
        return text.replace(",", ";")
    return _WIDE_COMMA_AT_NAME.sub(";", text).replace("，", ", ")


def names_from_literal(text: str) -> tuple[Author, ...]:
    """A name that its format marks as one piece. It stays whole unless it plainly names people."""
    name = clean_text(text)
    authors = parse_names(name)
    has_initials = any(map(_is_initial, name.split()))
    if any(author.given for author in authors) and (
        ";" in name
        or (
            not _has_organisation_word(name)
            and all(author.given for author in authors)
            and (len(authors) > 1 or "," in name or has_initials)
        )
    ):
        return authors
    return (Author(name),) if name else ()


@lru_cache(maxsize=20_000)
def _parse(text: str, among_inverted: bool, reading_order: bool) -> tuple[Author, ...]:
    if text.count(".") == 1 and "," in text and _from_initials_last(text.partition(",")[0]):
        text = text.removesuffix(".")  # PubMed ends its list with a full stop
    if ",," in text and text.count(",") <= 3 and _has_organisation_word(text):
        return (Author(text.replace(",,", ",").rstrip(",")),)  # EndNote doubles a name's comma
    if _is_one_organisation(text, among_inverted):
        return (Author(text.removesuffix(",")),)
    authors: list[Author] = []
    for run, is_organisation in _runs(text):
        authors += [Author(run)] if is_organisation else _people(_AND.split(run), reading_order)
    return tuple(authors)


def _is_one_organisation(text: str, among_inverted: bool) -> bool:
    """Whether the form of a name, whatever its words, makes it unlikely to be a person's."""
    name = text.removesuffix(",")
    words = _TRAILING_EXTRAS.sub("", name).split()
    if len(words) == 3 and words[1] == "&" and "," not in name:  # "Kettle & Sons"
        return True
    if "," in name or _AND.search(name) or len(words) < 2 or name.lower() in NOT_A_NAME:
        return False
    if _from_initials_last(name) or any(map(_is_initial, words)):
        return False
    return (
        among_inverted
        or name != text  # EndNote marks an organisation with a comma at the end
        or words[0] == "The"
        or words[-1] in {"AI", "UK", "USA", "EU"}
        or (len(words[0]) > 3 and words[0].isupper() and not name.isupper())
        or sum(word not in _PARTICLES and len(word) > 1 for word in words) > _MAX_WORDS
        or any(word.isdigit() for word in words)
    )


def _runs(text: str) -> Iterator[tuple[str, bool]]:
    """The text cut into organisations (True) and the lists of people between them (False)."""
    if not _has_organisation_word(text):
        yield text, False
        return
    pieces = _COMMA_OR_AND.split(text)
    parts = pieces[::2]
    if len(parts) == 2 and "," in pieces[1] and not _AND.search(text) and _is_inverted(*parts):
        yield text, False
        return

    def joined(start: int, end: int) -> str:
        return "".join(pieces[2 * start : 2 * end - 1]) if start < end else ""

    done = 0
    for index, part in enumerate(parts):
        if index >= done and _names_organisation(part):
            start, end = _extent(parts, index, done)
            yield joined(done, start), False
            yield joined(start, end), True
            done = end
    yield joined(done, len(parts)), False


def _is_inverted(family: str, given: str) -> bool:
    """Whether "Council, Tove" is a person, in spite of a word that organisations use."""
    return " " not in family and not _LEGAL_FORM.fullmatch(given)


def _names_organisation(part: str) -> bool:
    if " " not in part:
        return bool(_LEGAL_FORM.fullmatch(part))
    person = _from_initials_last(part)
    return _has_organisation_word(part) and not (person and " " not in person.family)


def _extent(parts: list[str], index: int, first: int) -> tuple[int, int]:
    """The range of parts that make up the organisation that has a word in `parts[index]`."""
    end = index + 1
    while end < min(len(parts), index + _MAX_ORGANISATION_PARTS) and not _starts_person(parts, end):
        goes_on = " " not in parts[end] and parts[end].lower() not in NOT_A_NAME
        if _is_complete(parts[end - 1]) and not goes_on:
            break
        end += 1
    start = index
    while start > first and " " not in parts[start - 1] and not _ends_person(parts, start - 1):
        start -= 1  # "Food and Drug Administration"
    one_name_before = start == first + 1 and not _has_initials(parts[first])
    if one_name_before and not _is_team(parts[index]):
        start = first  # "Natural Oils and Fats Council"
    return start, end


def _has_initials(part: str) -> bool:
    words = part.removeprefix("U.S. ").split()
    return any(map(_is_initial, words)) or _from_initials_last(part) is not None


def _is_initial(word: str) -> bool:
    """Whether the word is initials that cannot be an acronym or a short name in capitals."""
    return _are_initials(word) and (len(word) == 1 or "." in word)


def _starts_person(parts: list[str], index: int) -> bool:
    following = parts[index + 1] if index + 1 < len(parts) else ""
    is_person = _has_initials(parts[index]) or _are_initials(following)
    return is_person and not _names_organisation(parts[index])


def _ends_person(parts: list[str], index: int) -> bool:
    """Whether a single word is the second half of "Ash, T." or "Ash, Tove" before a team."""
    after_family = index % 2 == 1 and _is_team(parts[index + 1])
    return _are_initials(parts[index]) or after_family


def _people(names: list[str], reading_order: bool = False) -> list[Author]:
    """The people in the pieces that "and" separated. Commas in a piece can separate more."""
    lists = [parts for name in names if (parts := _comma_parts(name))]
    # "A B, C D and E F" is a list as a sentence has it.
    if len(lists) == 2 and len(lists[1]) == 1 and _is_full_name(lists[1][0]):
        reading_order = True
    return list(chain.from_iterable(_from_parts(parts, reading_order) for parts in lists))


def _comma_parts(name: str) -> tuple[str, ...]:
    """The name split at commas. A suffix such as "Jr." stays with the part before it."""
    parts: list[str] = []
    pieces = [_TRAILING_EXTRAS.sub("", piece.strip()) for piece in name.split(",")]
    for piece in pieces:
        if piece.lower() in NOT_A_NAME or (parts and _NOT_PART_OF_NAME.fullmatch(piece)):
            continue
        if parts and _SUFFIX.fullmatch(piece) and (len(pieces) > 2 or " " in parts[-1]):
            parts[-1] += f" {piece}"
        else:
            parts.append(piece)
    return tuple(parts)


def _from_parts(parts: tuple[str, ...], reading_order: bool) -> tuple[Author, ...]:
    if len(parts) == 1:
        return (_from_one_part(parts[0]),)
    if len(parts) % 2 == 0 and all(map(_are_initials, parts[1::2])):  # "Ash, T., Pell, D."
        return tuple(map(_from_inverted, parts[::2], parts[1::2]))
    if " " in parts[0] and any(map(_from_initials_last, parts)):
        listed = [_from_initials_last(part, in_list=True) for part in parts]
        if all(listed):  # "Ash T, Pell DE"
            return tuple(filter(None, listed))
    if len(parts) == 2 and not _are_two_people(parts[0], parts[1], reading_order):
        return (_from_inverted(*parts),)
    families, givens = parts[::2], parts[1::2]
    if len(families) == len(givens) and 2 * sum(map(_is_family_name, families)) > len(families):
        return tuple(map(_from_inverted, families, givens))  # "Ash, Tove, Pell, Dane"
    if len(parts) == 3 and not _is_full_name(parts[2]) and not all(map(_is_full_name, parts[:2])):
        return (_from_inverted(parts[0], " ".join(parts[1:])),)  # "Ash, Tove, M."
    return tuple(_from_mixed_parts(parts))


def _from_mixed_parts(parts: tuple[str, ...]) -> Iterator[Author]:
    """ "Tove Ash, Dane Pell, Ida Vel", where some names may be inverted: "Ash, T., D. Pell"."""
    index = 0
    while index < len(parts):
        part, following = parts[index], "".join(parts[index + 1 : index + 2])
        if following and (
            _are_initials(_without_suffix(following))
            or (_is_family_name(part) and not _is_full_name(following))
        ):
            yield _from_inverted(part, following)
            index += 2
        else:
            yield _from_one_part(part)
            index += 1


def _from_one_part(part: str) -> Author:
    if _names_organisation(part):
        return Author(part)
    return _from_initials_last(part) or _from_reading_order(part) or Author(part)


def _are_two_people(first: str, second: str, reading_order: bool) -> bool:
    """Whether one comma separates two people, and not a family name from the given names."""
    if not (_is_full_name(first) and _is_full_name(second)):
        return False
    # A family name has no initial in it: "T. Ash, D. Pell".
    return reading_order or any(
        word.endswith(".") and _are_initials(word) for word in first.split()
    )


def _without_suffix(part: str) -> str:
    rest, _, last = part.rpartition(" ")
    return rest if rest and _SUFFIX.fullmatch(last) else part


def _is_family_name(part: str) -> bool:
    """Whether the part is one word, after any particles."""
    *before, _ = _without_suffix(part).split()
    return all(word.lower() in _PARTICLES for word in before)


def _is_full_name(part: str) -> bool:
    """Whether the part can be given names and then a family name."""
    last = _without_suffix(part).rpartition(" ")[2]
    return not _is_family_name(part) and not _is_initial(last) and last not in _PARTICLES


# ";" or the word "and". A pattern that starts with a set of characters is searched faster.
_SEPARATOR = r"[aA;](?:(?<=;)|(?<![^\s,].)[nN][dD](?![^\s,]))"
_PLAIN_SEPARATOR = re.compile(_SEPARATOR)
_BRACE_OR_SEPARATOR = re.compile(rf"(?<= )\\?&(?= )|\\.|[{{}}]|{_SEPARATOR}|[, ]")
_NEEDS_MARKING = re.compile(r"&|\\;|\{[^{} ,;]*+(?:[ ,;]|\{(?![^{} ,;]*+\}\}))")
# A whole list of "Family, Given" in one more pair of braces is not an organisation.
_INVERTED = r"(?:[^\s,{}]+ ){0,2}[^\s,{}]+, (?:[^\s,{}]+ ){0,2}?[^\s,{}]+"
_LIST_IN_BRACES = re.compile(rf"\{{((?>{_INVERTED} and )+{_INVERTED})\}}")
# Most names are as simple as "Ash, Tove M." or "Tove M. Ash", and need none of the rules.
_WORD = r"(?![JS]r\b)[A-Z][a-zß-öø-ÿ]++(?:-[A-Z][a-zß-öø-ÿ]++)?"
_GIVEN = rf"(?:{_WORD}|[A-Z]\.?)"
_PLAIN_INVERTED = re.compile(rf"(?P<family>{_WORD}), (?P<given>{_GIVEN}(?: {_GIVEN})?)")
_PLAIN_IN_ORDER = re.compile(rf"(?P<given>{_GIVEN}(?: [A-Z]\.?)?) (?P<family>{_WORD})")
_NAMED_PART = re.compile(r"(?:^|,) ?(family|given|prefix|suffix) ?= ?([^,]*)")  # BibLaTeX's
# Private-use characters replace the spaces and commas inside braces, so that they do not split.
_SPACE, _COMMA, _PERSON_BREAK = "\ue000", "\ue001", "\ue002"
_MAX_PARTS = 3  # that "and" joins in the name of an organisation
_PROTECT = {" ": _SPACE, ",": _COMMA}
_COMMAND_BEFORE_SPACE = re.compile(rf"(\\[a-zA-Z]+){_SPACE}")


def names_from_bibtex(field: str) -> tuple[Author, ...]:
    """The people of an `author` or `editor` field."""
    if not field:
        return ()
    field = repair_mojibake(field)
    field = clean_text(field) if "&#" in field and "\\" not in field else tidy(field)
    field = _with_plain_separators(field)
    if (listed := _LIST_IN_BRACES.fullmatch(field)) and not _has_organisation_word(field):
        field = listed[1]
    if _NEEDS_MARKING.search(field):
        names = _BRACE_OR_SEPARATOR.sub(_separator_marker(), field).split(_PERSON_BREAK)
    else:
        names = _PLAIN_SEPARATOR.split(field)
    if 1 < len(names) <= _MAX_PARTS and (organisation := _organisation_with_and(field, names)):
        return organisation
    if len(names) == 2 and "," in names[0] and "," not in names[1] and "=" not in field:
        # Perhaps "A B, C D and E F", where the second explains the first.
        return _parse_bibtex_name(*names)
    return tuple(chain.from_iterable(map(_parse_bibtex_name, map(str.strip, names))))


def _organisation_with_and(field: str, names: list[str]) -> tuple[Author, ...]:
    """ "Food and Drug Administration" without its braces: one word is not a person's name."""
    if "{" in field or all(" " in name or name in NOT_A_NAME for name in map(str.strip, names)):
        return ()
    if not _has_organisation_word(field):
        return ()
    authors = parse_names(clean_bibtex(field))
    return authors if len(authors) == 1 and not authors[0].given else ()


def _separator_marker() -> Callable[[re.Match[str]], str]:
    depth = 0

    def mark(match: re.Match[str]) -> str:
        nonlocal depth
        token = match[0]
        if token in {"{", "}"}:
            depth = depth + 1 if token == "{" else max(depth - 1, 0)
        elif depth:
            return _PROTECT.get(token, token)
        elif token.lower() == "and" or _joins_people(match) or _is_bare_semicolon(match):
            return _PERSON_BREAK
        return token

    return mark


def _joins_people(match: re.Match[str]) -> bool:
    """Whether the match is an & as in "Pell, D. & Vel, I.", and not as in "Kettle & Sons"."""
    if not match[0].endswith("&"):
        return False
    before = match.string[max(match.start() - 60, 0) : match.start()].rpartition(" and ")[2]
    return before.endswith((". ", ", ")) or (
        " " in before.strip()
        and not _has_organisation_word(match.string[: match.end() + 60][-120:])
    )


def _is_bare_semicolon(match: re.Match[str]) -> bool:
    """Whether the match is a semicolon that does not end an HTML entity."""
    before = match.string[max(match.start() - 10, 0) : match.start()]
    return match[0] == ";" and not re.search(r"&\\?#?\w+$", before)


@lru_cache(maxsize=20_000)
def _parse_bibtex_name(*names: str) -> tuple[Author, ...]:
    if len(names) == 1:
        inverted = "," in names[0]
        plain = (_PLAIN_INVERTED if inverted else _PLAIN_IN_ORDER).fullmatch(names[0])
        if plain and (inverted or not _has_organisation_word(names[0])):
            return (Author(plain["family"], plain["given"]),)
    texts = [
        clean_bibtex(_COMMAND_BEFORE_SPACE.sub(r"\1 ", name) if _SPACE in name else name)
        for name in names
    ]
    if "=" in texts[0] and "family" in (named := dict(_NAMED_PART.findall(texts[0]))):
        family = f"{named.get('prefix', '')} {named['family']}"
        parts = (family, named.get("given", ""), named.get("suffix", ""))
        return (Author(*map(_restore, parts)),)
    authors = _people(texts)
    if not any(_SPACE in text or _COMMA in text for text in texts):
        return tuple(authors)
    restored = (Author(*map(_restore, (a.family, a.given, a.suffix))) for a in authors)
    return tuple(author for author in restored if author.family)


def _restore(part: str) -> str:
    return tidy(part.replace(_SPACE, " ").replace(_COMMA, ","))


_SURNAME_PREFIX = re.compile(r"\b(?:Mac|De|Del|Di|Du|La|Le|Lo|St|Van|El|Al|Fitz)$")
_ENDS_NAME = re.compile(r"[^\s,;]+(?:$|[,;]| and )")
_AFFILIATION = re.compile(
    r"https?:|\d|\b(?:of|for|Depart|Dept|Universi|Institu|Laborator|School|Cent(?:er|re)\b)"
)
_NOT_IN_JOINED_NAME = re.compile(rf"{_AFFILIATION.pattern}|[,;](?! [JS]r\b)| and ")
_CANDIDATE_BREAK = re.compile(r"(?<=[^\W\dA-Z_])(?=[^\W\da-z_]|https?:)|(?<=II|r\.)(?=[A-Z][a-z])")
_MAX_LENGTH = 100_000


def split_joined_names(text: str) -> list[str]:
    """Split names that are run together, or return `[text]` if it is not of that form.

    Springer's tables write "Tove AshDane McPell". PNAS writes "Tove AshDane McPellaDepartment of
    Tea, Oslo 0484", where the "a" marks the first affiliation.
    """
    names: list[str] = []
    pieces = _pieces(text[:_MAX_LENGTH])
    for position, piece in enumerate(pieces):
        if _NOT_IN_JOINED_NAME.search(piece):
            is_marked = bool(names) and names[-1].endswith("a")
            if is_marked and any(map(_AFFILIATION.search, pieces[position:])):
                return [*names[:-1], names[-1][:-1]]
            return [text]
        names.append(piece)
    return names


def _pieces(text: str) -> list[str]:
    """Split where a capital follows a small letter, unless that is within a name."""
    pieces: list[str] = []
    for piece in filter(None, _CANDIDATE_BREAK.split(text)):
        if pieces and not _is_break(pieces[-1], piece):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return pieces


def _is_break(before: str, after: str) -> bool:
    if after.startswith("http"):
        return True
    if (before[-1].isupper() and not before.endswith("II")) or not after[0].isupper():
        return False  # the pattern cannot tell the case of accented letters
    if " " not in before or before.endswith("Mc"):
        return False  # "XiaoLi Wang", "Ann McPell"
    return not (_SURNAME_PREFIX.search(before[-5:]) and _ENDS_NAME.match(after))  # "Ann DePell"
