"""A library's interests."""

from recommender.interests import Interest
from server.services import interests
from server.store.libraries import StoredLibrary
from server.web.api import replies, requests
from server.web.api.common import Json, blueprint, owner_route
from server.web.context import instance
from server.web.security import Guard, guard


def _interest_json(interest: Interest) -> Json:
    state = {"id": interest.id, "level": interest.level, "muted": interest.level == "off"}
    return interest.as_json() | state


@owner_route("GET", "/interests")
@blueprint.output(replies.Interests)
def get_interests(library: StoredLibrary) -> Json:
    """A library's interests, and phrases that it lacks"""
    items = [
        _interest_json(summary.interest)
        | {"strong_matches": summary.strong, "good_matches": summary.good}
        for summary in interests.interest_summaries(instance(), library)
    ]
    return {"items": items, "suggested": interests.suggested_phrases(instance(), library)}


@owner_route("POST", "/interests")
@blueprint.input(requests.TypedInterest, arg_name="typed")
@blueprint.output(replies.InterestState, status_code=201)
@guard(Guard.COSTLY)
def add_interest(library: StoredLibrary, typed: Json) -> Json:
    """Ask for more of a subject, or less"""
    return _interest_json(interests.add_interest(instance(), library, **typed))


@owner_route("PATCH", "/interests")
@blueprint.input(requests.InterestChange, arg_name="change")
@blueprint.output(replies.InterestState)
def change_interest(library: StoredLibrary, change: Json) -> Json:
    """Rename an interest, or set its level"""
    level = change.get("level")
    if level is None and "muted" in change:
        level = "off" if change["muted"] else "normal"
    changed = interests.change_interest(
        instance(), library, change["interest"], name=change.get("name"), level=level
    )
    return _interest_json(changed)


@owner_route("DELETE", "/interests/<interest_id>")
@blueprint.output({}, status_code=204)
def remove_interest(library: StoredLibrary, interest_id: str) -> str:
    """Remove a typed interest"""
    interests.remove_interest(instance(), library, interest_id)
    return ""


@owner_route("POST", "/interests/find")
@blueprint.output({}, status_code=204)
@guard(Guard.COSTLY)
def find_interests(library: StoredLibrary) -> str:
    """Find the library's topics again"""
    interests.find_interests_again(instance(), library)
    return ""
