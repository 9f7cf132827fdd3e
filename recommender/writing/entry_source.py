"""One BibTeX entry as it was typed, cut into pieces that can be changed without the others."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from recommender.reading.bibtex_syntax import end_of_part

_GAP = r"(?:[\s\ufeff]|%[^\r\n]*+)*+"  # white space and comments
_REST_OF_LINE = r"(?:[ \t]*+(?:%[^\r\n]*|(?=[\r\n])))?"  # if it has only spaces or a comment
_HEAD = re.compile(rf"(@[ \t]*)([\w -]*\w)(\s*[{{(][^,{{}}]*,{_REST_OF_LINE})")
_NAME = re.compile(rf"({_GAP})([\w.:+/-]+(?: [\w.:+/()'-]+)*)(\s*=\s*)")
_JOIN = re.compile(r"\s*#\s*")
_AFTER_VALUE = re.compile(rf"((?:{_GAP},)*)({_REST_OF_LINE})")
_END = re.compile(rf"{_GAP}[}})]")
_COMMENT = re.compile(r"%[^\r\n]*")
_CAMEL_CASE = {"inproceedings": "InProceedings", "incollection": "InCollection"}
_LAST_LINE = re.compile(r"(\r\n|\r|\n|\A)([^\r\n]*)\Z")


@dataclass(frozen=True)
class _Field:
    lead: str  # the line end, any lines of comments, and the indentation
    name: str  # empty where only the comments of a removed field are left
    equals: str = ""
    value: str = ""
    comma: str = ""
    comment: str = ""  # or spaces, on the rest of the line

    def __str__(self) -> str:
        return self.lead + self.name + self.equals + self.value + self.comma + self.comment


@dataclass(frozen=True)
class EntrySource:
    at_sign: str
    type: str
    key: str  # from the opening brace to the comma
    fields: tuple[_Field, ...]
    end: str

    @classmethod
    def parse(cls, text: str, start: int) -> Self | None:
        """The entry whose @ is at `start`, or None unless it is well formed and has a field."""
        if not (head := _HEAD.match(text, start)):
            return None
        fields, position = [], head.end()
        while name := _NAME.match(text, position):
            end = end_of_part(text, name.end())
            while end and (join := _JOIN.match(text, end)):
                end = end_of_part(text, join.end())
            if not (end and (after := _AFTER_VALUE.match(text, end))):
                return None
            value = text[name.end() : end]
            fields.append(_Field(name[1], name[2], name[3], value, after[1], after[2]))
            position = after.end()
        closing = _END.match(text, position)
        if not (closing and fields):
            return None
        return cls(head[1], head[2], head[3], tuple(fields), closing[0])

    def __str__(self) -> str:
        return "".join([self.at_sign, self.type, self.key, *map(str, self.fields), self.end])

    @property
    def values(self) -> dict[str, str]:
        """The first value of each field, with its delimiters, by its name in lower case."""
        return {field.name.lower(): field.value for field in reversed(self.fields)}

    def edited(self, type_: str, changes: Mapping[str, str], line_end: str) -> Self:
        """With these fields set, or removed where the value is empty.

        New fields take the place of the first removed one, and copy the layout of the others.
        """
        own = self.values
        added = [self._new_field(n, v) for n, v in changes.items() if v and n not in own]
        fields: list[_Field] = []
        done = set()
        for field in self.fields:
            name = field.name.lower()
            if name not in changes:
                fields.append(field)
            elif changes[name] and name not in done:
                fields.append(_with_value(field, changes[name]))
                done.add(name)
            else:
                fields += _comments_of(field) + added
                added = []
        fields = self._with_commas(fields + added)
        return replace(
            self,
            type=self.type if self.type.lower() == type_ else _in_case_of(self.type, type_),
            fields=tuple(_with_comments_ended(fields, self.end, line_end)),
        )

    def _new_field(self, name: str, value: str) -> _Field:
        # The first field may share the key's line, so the others show the layout best.
        models = self.fields[1:] or self.fields
        lines = [_LAST_LINE.search(field.lead) for field in models]
        line_end, indent = Counter((m[1], m[2]) for m in lines if m).most_common(1)[0][0]
        equals = Counter(field.equals for field in models).most_common(1)[0][0]
        if len({len(field.name) for field in models}) > 1:
            if width := _shared([len(f.name) + f.equals.index("=") for f in models]):
                equals = " " * max(width - len(name), 1) + equals.lstrip()
            elif width := _shared([len(f.name + f.equals) for f in models]):
                equals = (equals.rstrip() + " ").ljust(width - len(name))
            elif width := _shared([len(f.lead + f.name) for f in models]):
                indent = " " * (width - len(line_end + name))
        name = _in_case_of(self.fields[0].name, name)
        return _Field(line_end + indent, name, equals, f"{{{value}}}")

    def _with_commas(self, fields: list[_Field]) -> list[_Field]:
        """A comma after every field, and after the last only if there was one before."""
        usual = self.fields[0].comma
        usual = usual if usual.strip() == "," else ","
        last = next(field for field in reversed(fields) if field.name)
        result = []
        for field in fields:
            if field is last and not self.fields[-1].comma and "%" not in field.comma:
                field = replace(field, comma="")
            elif field.name and not field.comma:
                field = replace(field, comma=usual)
            result.append(field)
        return result


def _with_value(field: _Field, value: str) -> _Field:
    """A value that is right already keeps its quotes, or its lack of braces."""
    is_same = field.value in {f'"{value}"', value if value.isdecimal() else None}
    return field if is_same else replace(field, value=f"{{{value}}}")


def _comments_of(field: _Field) -> list[_Field]:
    own = " ".join(_COMMENT.findall(field.comma + field.comment))
    left = (field.lead + own).rstrip()
    return [_Field(left, "")] if left else []


def _with_comments_ended(fields: list[_Field], end: str, line_end: str) -> list[_Field]:
    """A comment must not swallow what now follows it."""
    following = [*map(str, fields[1:]), end]
    return [
        replace(field, comment=field.comment + line_end)
        if (field.comment or not field.name) and not text.startswith(("\r", "\n"))
        else field
        for field, text in zip(fields, following, strict=True)
    ]


def _shared(widths: list[int]) -> int:
    """The width that nearly all the fields are padded to, or 0. A long name may stick out."""
    width, count = Counter(widths).most_common(1)[0]
    return width if count > 2 and count >= 0.75 * len(widths) else 0


def _in_case_of(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return _CAMEL_CASE.get(word, word.capitalize()) if model[0].isupper() else word
