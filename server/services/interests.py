"""Listing, renaming and muting a library's interests."""

import hashlib
import secrets
from collections import Counter
from dataclasses import dataclass, replace

from recommender.errors import BibscoutError, UnknownInterestError
from recommender.interests import Interest, choose_interest
from recommender.profile import Profile
from recommender.text.cleaning import tidy
from server.instance import Instance
from server.services.recommendations import recommendations
from server.store import interests
from server.store.libraries import StoredLibrary, require_library

LONGEST_NAME = 80


@dataclass(frozen=True)
class InterestSummary:
    interest: Interest
    strong: int  # matches in the catalogue that the library lacks
    key: str  # for a form, since the name may be another interest's by the time that it is sent


def interests_of(instance: Instance, library: StoredLibrary) -> list[Interest]:
    return recommendations(instance, library).ranking.profile.interests


def interest_summaries(instance: Instance, library: StoredLibrary) -> list[InterestSummary]:
    ranked = recommendations(instance, library)
    profile = ranked.ranking.profile
    ranking = ranked.ranking
    nearest = ranking.nearest[ranking.order[ranking.is_strong[ranking.order]]]
    strong = Counter(ranking.interests[position].name for position in nearest)
    return [
        InterestSummary(interest, strong[interest.name], _key(interest, profile))
        for interest in profile.interests
    ]


def require_interest(instance: Instance, library: StoredLibrary, name: str, key: str = "") -> str:
    """The present name of the interest that a form showed. Part of a name is not enough."""
    return _exactly(recommendations(instance, library).ranking.profile, name, key).name


def _key(interest: Interest, profile: Profile) -> str:
    titles = "\n".join(profile.entries[row].title for row in interest.rows)
    return hashlib.sha256((interest.source or titles).encode()).hexdigest()[:12]


def _exactly(profile: Profile, name: str, key: str = "") -> Interest:
    if key:
        found = [interest for interest in profile.interests if _key(interest, profile) == key]
    else:
        found = [
            interest
            for interest in profile.interests
            if name and name.lower() in {interest.name.lower(), interest.source.lower()}
        ]
    if not found:
        raise UnknownInterestError(
            f"“{name}” is not among the library's interests, or has changed",
            "choose one as it is listed now, by its whole name",
        )
    return found[0] if len(found) == 1 else choose_interest(found, name)


def clean_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise BibscoutError("The name is empty or too long", f"give 1 to {LONGEST_NAME} characters")
    return name


def change_interest(
    instance: Instance,
    library: StoredLibrary,
    interest: str,
    *,
    name: str | None = None,
    muted: bool | None = None,
) -> Interest:
    """Rename or mute an interest. It is stored with its entries, so it survives new uploads."""
    profile = recommendations(instance, library).ranking.profile
    if name is None and muted is None:  # for a list, where the API takes part of a name
        chosen = choose_interest(profile.interests, interest)
    else:
        chosen = _exactly(profile, interest)
    name = chosen.name if name in {None, chosen.name} else clean_name(name or "")
    if name != chosen.name and any(other.name == name for other in profile.interests):
        raise BibscoutError(f"Another interest is named “{name}”", "choose another name")
    others = [other for other in profile.interests if other is not chosen and other.level != "off"]
    if muted and all(set(other.rows) <= set(chosen.rows) for other in others):
        raise BibscoutError("Nothing would be left to rank by", "unmute another interest first")
    with instance.database.write(library.id) as db:
        require_library(db, library.id)
        level = chosen.level if muted is None else "off" if muted else "normal"
        saved = replace(chosen, id=chosen.id or secrets.token_hex(8), name=name, level=level)
        interests.save_interest(db, library.id, saved, instance.now())
    return saved
