"""Which libraries a browser owns. Its cookie holds their owner tokens, by library id."""

from flask import abort, g, session

from server.services.links import Links
from server.services.tokens import library_of
from server.store.libraries import StoredLibrary
from server.web.context import instance, links

_KEY = "tokens"
_MOST_LIBRARIES = 30  # a cookie holds 4 kB


def _tokens() -> dict[str, str]:
    return dict(session.get(_KEY, []))


def _keep(tokens: dict[str, str]) -> None:
    session.permanent = True
    session[_KEY] = list(tokens.items())[-_MOST_LIBRARIES:]  # as pairs, since keys get sorted


def remember(library: StoredLibrary, token: str) -> None:
    forget(library.id)
    _keep(_tokens() | {library.id: token})


def forget(library_id: str) -> None:
    _keep({held_id: token for held_id, token in _tokens().items() if held_id != library_id})


def held_tokens() -> list[str]:
    return list(_tokens().values())


def has_token(library_id: str) -> bool:
    """Whether the cookie has a token for this library, valid or not."""
    return library_id in _tokens()


def owner_url(library: StoredLibrary, base: Links | None = None) -> str:
    return (base or links()).owner(_tokens()[library.id])


def owned_libraries() -> list[StoredLibrary]:
    found = (library_of(instance(), token) for token in reversed(_tokens().values()))
    return [library for library in found if library]


def owned_library(library_id: str) -> StoredLibrary:
    """Return the browser's library. A missing one and someone else's both give 404."""
    library = library_of(instance(), _tokens().get(library_id, ""))
    if library is None or library.id != library_id:
        abort(
            404,
            "This browser does not hold that library, or it has been deleted. Open its owner "
            "link, or run “bibscout open” on the machine where bibscout runs. If it is someone "
            "else's, ask them for a read-only link from its Follow menu.",
        )
    month = f"{instance().now():%Y-%m}"
    if session.get("month") != month:
        session["month"] = month  # any change renews the cookie
    g.library = library  # for the templates, and for links that stay within it
    return library
