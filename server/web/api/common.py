"""What the API's routes share: their blueprint, its guard, and pages of papers."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from urllib.parse import urlencode

from apiflask import APIBlueprint, HTTPTokenAuth
from flask import abort, request

from recommender.conference.venues import slot_json
from recommender.paper import Paper
from server.services.paging import Card, Page, Paging
from server.services.tokens import library_of
from server.store.libraries import StoredLibrary
from server.web.context import instance, links
from server.web.filters import links_of

blueprint = APIBlueprint("api", __name__, url_prefix="/api/v1")

Json = dict[str, Any]
View = Callable[..., Any]

_auth = HTTPTokenAuth()
_auth.verify_token(lambda token: library_of(instance(), token or ""))

exports = blueprint.output({}, content_type="*/*", description="A file in the format asked for")


def owner_route(method: str, path: str = "") -> Callable[[View], View]:
    """A route below a library. Its view is given the library, once the token has opened it."""

    def register(view: View) -> View:
        @wraps(view)
        def guarded(library_id: str, **arguments: Any) -> Any:
            library = cast(StoredLibrary, _auth.current_user)
            if library.id != library_id:
                abort(404, "This token opens no library with that id; use the links it came with.")
            return view(library=library, **arguments)

        route = blueprint.route(f"/libraries/<library_id>{path}", methods=[method])
        return route(blueprint.auth_required(_auth)(guarded))

    return register


def paging_of(query: Json) -> Paging:
    return Paging(query["page"], query["per_page"])


def paper_json(paper: Paper) -> Json:
    return paper.as_json() | {
        "id": paper.id,
        "topic": paper.topic,
        "distinctions": paper.distinctions,
        "slots": list(map(slot_json, paper.slots)),
        "code_url": links_of(paper).get("Code", ""),
        "page_url": links().paper(paper.id),
    }


def card_json(card: Card) -> Json:
    ranked = card.hit.as_json() | {"owned": card.owned} if card.hit else {}
    mark = card.mark if card.mark and (card.mark.state or card.mark.note) else None
    return ranked | paper_json(card.paper) | {"mark": mark}


def page_json(page: Page, **carried: str) -> Json:
    """`carried` is added to the reply, and to the query of the next page's address."""
    query = urlencode(request.args.to_dict() | carried | {"page": page.paging.number + 1})
    return {
        **carried,
        "items": list(map(card_json, page.cards)),
        "page": page.paging.number,
        "per_page": page.paging.size,
        "total": page.total,
        "next": f"{request.base_url}?{query}" if not page.is_last else None,
    }
