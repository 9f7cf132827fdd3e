"""A library's interests: listing them, typing more, naming them and setting their levels."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

from recommender.arrays import best_first
from recommender.errors import BibscoutError, UnknownInterestError
from recommender.hit import Hit
from recommender.interests import Interest, Level, choose_interest, typed_interest, with_typed
from recommender.naming import missing_phrases
from recommender.subjects import content_words
from recommender.text.cleaning import tidy
from server.instance import Instance
from server.services.editions import publish_library, request_refill
from server.services.recommendations import recommendations
from server.store import editions, interests, libraries, lists
from server.store.libraries import StoredLibrary, require_library

LONGEST_NAME = 80

_MATCHES_FOR_PHRASES = 300
_MOST_SUBJECT_WORDS = 4


@dataclass(frozen=True)
class InterestSummary:
    """An interest, with its part of the main list. The parts add up to that list's numbers."""

    interest: Interest
    strong: int
    good: int  # strong or fair
    best: Hit | None


def interests_of(instance: Instance, library: StoredLibrary) -> list[Interest]:
    return recommendations(instance, library).ranking.profile.interests


def interest_summaries(instance: Instance, library: StoredLibrary) -> list[InterestSummary]:
    with instance.database.read() as db:
        main_list = lists.lists_of(db, library.id)[0]
    options = replace(main_list.options, interest_id="")
    ranking = recommendations(instance, library, replace(main_list, options=options)).ranking
    ids = [ranking.interests[position].id for position in ranking.nearest[ranking.order]]
    strong = Counter(compress(ids, ranking.is_strong[ranking.order]))
    good = Counter(compress(ids, ranking.is_good[ranking.order]))
    # A followed author's paper leads the list, however weak it is.
    by_score = best_first(ranking.scores[ranking.order]).tolist()
    first = {ids[position]: position for position in reversed(by_score)}
    best = dict(zip(first, ranking.hits_at(list(first.values())), strict=True))
    return [
        InterestSummary(one, strong[one.id], good[one.id], best.get(one.id))
        for one in ranking.profile.interests
    ]


def suggested_phrases(instance: Instance, library: StoredLibrary) -> list[str]:
    """What the best matches call subjects that the library has other words for."""
    ranking = recommendations(instance, library).ranking
    if ranking.little_fits:
        return []
    best = [ranking.index.papers[row] for row in ranking.order[:_MATCHES_FOR_PHRASES].tolist()]
    taken = {interest.name.lower() for interest in ranking.profile.interests}
    phrases = missing_phrases(ranking.index, best, ranking.profile.vectors)
    return [phrase for phrase in phrases if phrase.lower() not in taken]


def require_interest(instance: Instance, library: StoredLibrary, id_or_name: str) -> Interest:
    return _among(interests_of(instance, library), id_or_name)


def _among(present: Sequence[Interest], id_or_name: str) -> Interest:
    """Part of a name is not enough."""
    wanted = tidy(id_or_name).lower()
    found = [one for one in present if one.id == id_or_name] or [
        one for one in present if wanted and wanted in {one.name.lower(), one.source.lower()}
    ]
    if not found:
        raise UnknownInterestError(
            "That is not among the library's interests, or it has changed",
            "choose one as it is listed now, by its whole name",
        )
    return found[0] if len(found) == 1 else choose_interest(found, id_or_name)


def clean_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise BibscoutError("The name is empty or too long", f"give 1 to {LONGEST_NAME} characters")
    return name


def subjects_in(instance: Instance, library: StoredLibrary, text: str) -> list[str]:
    """Short subjects with commas between them, or else the whole text: a sentence or a name."""
    parts = [tidy(part).removeprefix("and ") for part in re.split("[,;]", text) if part.strip()]
    is_list = all(content_words(one) and len(one.split()) <= _MOST_SUBJECT_WORDS for one in parts)
    names = {interest.name.lower() for interest in interests_of(instance, library)}
    return parts if parts and is_list and tidy(text).lower() not in names else [text]


def add_interest(
    instance: Instance, library: StoredLibrary, text: str, level: Level = "more"
) -> Interest:
    """A text that is already an interest's name sets that one's level."""
    name = typed_interest(text, level).name
    for interest in interests_of(instance, library):
        if name.lower() in {interest.name.lower(), interest.source.lower()}:
            return change_interest(instance, library, interest.id, level=level)
    _edit(instance, library, lambda stored: with_typed(stored, [name], level))
    return require_interest(instance, library, name)


def change_interest(
    instance: Instance,
    library: StoredLibrary,
    id_or_name: str,
    *,
    name: str | None = None,
    level: Level | None = None,
) -> Interest:
    """From then on the interest is kept when the library is clustered again."""
    present = interests_of(instance, library)
    chosen = _among(present, id_or_name)
    others = [other for other in present if other.id != chosen.id]
    name = chosen.name if name is None or name == chosen.name else clean_name(name)
    if any(other.name == name for other in others):
        raise BibscoutError(f"Another interest is named “{name}”", "choose another name")
    changed = replace(chosen, name=name, level=level or chosen.level, is_kept=True)
    if changed.level != chosen.level:
        _require_something([changed, *others])

    def change(stored: Interest) -> Interest:
        if stored.id != chosen.id:
            return stored
        return replace(stored, name=changed.name, level=level or stored.level, is_kept=True)

    _edit(instance, library, lambda stored: list(map(change, stored)))
    return changed


def steer(
    instance: Instance,
    library: StoredLibrary,
    levels: Mapping[str, Level],
    more: Sequence[str],
    *,
    is_first: bool = False,
) -> None:
    """Set levels by id and type more, as one change, so that the lists are refilled once.

    `is_first` says that the owner has not seen the first edition, so the new one takes its place.
    """

    def edit(before: Sequence[Interest]) -> list[Interest]:
        changed = (
            one
            if levels.get(one.id, one.level) == one.level
            else replace(one, level=levels[one.id], is_kept=True)
            for one in before
        )
        return with_typed(changed, more, "more")

    _require_something(edit(interests_of(instance, library)))
    _edit(instance, library, edit, is_first=is_first)


def remove_interest(instance: Instance, library: StoredLibrary, id_or_name: str) -> Interest:
    present = interests_of(instance, library)
    chosen = _among(present, id_or_name)
    if chosen.kind != "typed":
        raise BibscoutError(f"“{chosen.name}” comes from your library", "switch it off instead")
    _require_something([one for one in present if one.id != chosen.id])
    with instance.database.read() as db:
        for paper_list in lists.lists_of(db, library.id):
            if paper_list.options.interest_id == chosen.id:
                raise BibscoutError(
                    f"The list “{paper_list.options.name}” is for this interest",
                    "delete that list first, or give it another interest",
                )
    _edit(instance, library, lambda stored: [one for one in stored if one.id != chosen.id])
    return chosen


def find_interests_again(instance: Instance, library: StoredLibrary) -> None:
    """Cluster the entries anew, but for those of the interests that the owner has touched."""
    with instance.database.write(library.id) as db:
        require_library(db, library.id)
        libraries.touch(db, library.id)
        state = interests.get_state(db, library.id)
        interests.save_state(db, library.id, replace(state, clustered=frozenset()))
    publish_library(instance, library.id)


def _require_something(after: Sequence[Interest]) -> None:
    """Refuse a change after which no entry and no typed interest would count."""
    muted = {row for interest in after if interest.level == "off" for row in interest.rows}
    has_entries = any(set(interest.rows) - muted for interest in after)
    has_typed = any(one.kind == "typed" and one.level in {"more", "normal"} for one in after)
    if not (has_entries or has_typed):
        raise BibscoutError(
            "Nothing would be left to rank by", "add or raise another interest first"
        )


def _edit(
    instance: Instance,
    library: StoredLibrary,
    edit: Callable[[Sequence[Interest]], Sequence[Interest]],
    *,
    is_first: bool = False,
) -> None:
    """Store a change. If it changes the ranking, every list is filled anew."""
    with instance.database.write(library.id) as db:
        require_library(db, library.id)
        before = interests.list_saved(db, library.id)
        after = edit(before)
        interests.save_interests(db, library.id, after)
        if needs_refill := _levels(after) != _levels(before):
            request_refill(db, library.id, instance.now())
            if is_first:
                editions.withdraw_first_edition(db, lists.lists_of(db, library.id)[0].id)
    if needs_refill:
        publish_library(instance, library.id)


def _levels(among: Sequence[Interest]) -> dict[str, Level]:
    return {interest.id: interest.level for interest in among}
