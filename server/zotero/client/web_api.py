"""The requests to api.zotero.org."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from recommender.text.cleaning import tidy
from server.settings import Settings
from server.store.zotero_types import RemoteLibrary
from server.zotero.client.connection import (
    Connection,
    ForbiddenError,
    ZoteroError,
    body_of,
    not_from_zotero,
    number_in,
)
from server.zotero.client.items import ApiObject

_Row = TypeVar("_Row")

BATCH_SIZE = 50
READ_ONLY = (
    "The key may read this Zotero library but not write to it; allow write access for it at "
    "zotero.org/settings/keys, or enter another key."
)

_PAGE_SIZE = 100
_KEY = re.compile(r"[A-Za-z0-9]{8,100}")
_VERSION = "Last-Modified-Version"


class ChangedMeanwhileError(ZoteroError):
    """The library has changed between two requests, so pages may have shifted."""

    def __init__(self) -> None:
        super().__init__("The Zotero library kept changing while it was read", "try again later")


@dataclass(frozen=True)
class ItemPage:
    items: list[ApiObject]
    end: int  # how many have been read, with the pages before
    total: int


class _Rights(BaseModel):
    library: bool = False
    write: bool = False


class _Access(BaseModel):
    user: _Rights = _Rights()
    groups: dict[str, _Rights] = {}


class _KeyFacts(BaseModel):
    user_id: int = Field(alias="userID")
    username: str = ""
    access: _Access = _Access()


class _GroupData(BaseModel):
    name: str


class _Group(BaseModel):
    id: int
    data: _GroupData


class _Deleted(BaseModel):
    items: list[str]


class _Failure(BaseModel):
    code: int
    message: str = ""


class _Written(BaseModel):
    successful: dict[int, Any] = {}
    unchanged: dict[int, Any] = {}
    failed: dict[int, _Failure] = {}


class WebApi(Connection):
    def __init__(self, settings: Settings, key: str) -> None:
        if not _KEY.fullmatch(key):
            raise ZoteroError(
                "That is not a Zotero API key, which has 24 letters and digits",
                "copy it again from zotero.org/settings/keys",
            )
        super().__init__(settings.zotero_api_url, offline=settings.offline, key=key)

    def libraries(self) -> list[RemoteLibrary]:
        """Those that the key may read, the personal one first."""
        facts = body_of(self.request("GET", "/keys/current"), _KeyFacts)
        user, access, found = f"users/{facts.user_id}", facts.access, []
        if access.user.library:
            name = f"{tidy(facts.username) or 'My'} (personal library)"
            found.append(RemoteLibrary(user, name, access.user.write))
        for groups, _, _ in self._pages(f"/{user}/groups", list[_Group]) if access.groups else ():
            for group in groups:
                rights = [access.groups.get(name, _Rights()) for name in (str(group.id), "all")]
                if any(right.library for right in rights):
                    name = f"{tidy(group.data.name)} (group)"
                    writable = any(right.write for right in rights)
                    found.append(RemoteLibrary(f"groups/{group.id}", name, writable))
        if not found:
            raise ZoteroError(
                "The key may not read any library",
                "tick “Allow library access” for it at zotero.org/settings/keys",
            )
        return found

    def version_after(self, prefix: str, known: int) -> int | None:
        """The library's version, or None if it is still the one that is known."""
        headers = {"If-Modified-Since-Version": str(known)} if known else {}
        reply = self.request("GET", f"/{prefix}/items/top", params={"limit": 1}, headers=headers)
        return None if reply.status_code == HTTPStatus.NOT_MODIFIED else number_in(reply, _VERSION)

    def changed_items(
        self, prefix: str, since: int, version: int, start: int
    ) -> Iterator[ItemPage]:
        """Pages of changed items, including trashed ones, which `deleted_items` leaves out."""
        query = {"since": since, "includeTrashed": 1}
        for page in self._pages(f"/{prefix}/items/top", list[ApiObject], version, start, query):
            yield ItemPage(*page)

    def deleted_items(self, prefix: str, since: int, version: int) -> list[str]:
        reply = self.request("GET", f"/{prefix}/deleted", params={"since": since})
        if number_in(reply, _VERSION) != version:
            raise ChangedMeanwhileError
        return body_of(reply, _Deleted).items

    def collections(self, prefix: str, version: int) -> list[ApiObject]:
        pages = self._pages(f"/{prefix}/collections", list[ApiObject], version)
        return [row for rows, _, _ in pages for row in rows]

    def create(self, path: str, objects: list[dict[str, Any]]) -> dict[int, str]:
        """Send a batch from `new_object`. Returns, by place, why Zotero does not have some."""
        try:
            written = body_of(self.request("POST", path, json=objects), _Written)
        except ForbiddenError:
            raise ForbiddenError(READ_ONLY) from None
        causes = {
            place: tidy(failure.message)[:200].rstrip(".") or f"error {failure.code}"
            for place, failure in written.failed.items()
            if failure.code != HTTPStatus.PRECONDITION_FAILED  # an earlier attempt made it
        }
        answered = written.successful.keys() | written.unchanged.keys() | written.failed.keys()
        if answered != set(range(len(objects))):
            raise not_from_zotero()
        return causes

    def _pages(
        self,
        path: str,
        shape: type[list[_Row]],
        version: int | None = None,
        start: int = 0,
        query: dict[str, int] | None = None,
    ) -> Iterator[tuple[list[_Row], int, int]]:
        """Each page's rows, the number read so far and the total."""
        while True:
            params = (query or {}) | {"start": start, "limit": _PAGE_SIZE}
            reply = self.request("GET", path, params=params)
            if version is not None and number_in(reply, _VERSION) != version:
                raise ChangedMeanwhileError
            rows, total = body_of(reply, shape), number_in(reply, "Total-Results")
            start += len(rows)
            if not rows and start < total:
                raise not_from_zotero()
            yield rows, start, total
            if start >= total:
                return
