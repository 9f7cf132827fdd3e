"""What a reader of drafts collects, and the limit on its input."""

import re
from dataclasses import dataclass, field

from recommender.errors import TooLargeError

MAX_DRAFT_BYTES = 4 * 1024 * 1024  # of text, with the included files; a thesis has about 0.5 MiB
EVERY_KEY = "*"  # as in \nocite{*}
# Headings of sections that say nothing of the subject.
BACK_MATTER = re.compile(
    r"acknowledge?ment|paper checklist|^appendi|^funding|^author contributions|^competing interests"
    r"|^(?:impact|ethics|reproducibility) statement|^broader impact"
)


@dataclass
class Document:
    title: str = ""
    abstract: str = ""  # with the keywords
    body: str = ""
    references: str = ""  # a formatted list, typed into the draft
    keys: list[str] = field(default_factory=list)  # those that it cites
    bibliographies: list[str] = field(default_factory=list)  # paths, as the draft has them
    warnings: list[str] = field(default_factory=list)


def too_large(name: str) -> TooLargeError:
    return TooLargeError(
        f"{name} has more than the limit of {MAX_DRAFT_BYTES >> 20} MiB of text",
        "give one chapter, or paste the abstract",
    )
