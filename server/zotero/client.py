"""Requests to zotero.org and to the desktop application, at the pace that Zotero asks for."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Any, Self, TypeVar

import httpx
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from tenacity import retry, retry_if_exception, stop_after_attempt

from recommender.text.cleaning import tidy
from seeds.download import is_loopback, requested_wait, ssl_context
from server.settings import Settings
from server.store.zotero import RemoteLibrary
from server.zotero.items import ApiObject, ZoteroError

_Shape = TypeVar("_Shape")
_Row = TypeVar("_Row")

BATCH_SIZE = 50
READ_ONLY = (
    "The key may read this Zotero library but not write to it; allow write access for it at "
    "zotero.org/settings/keys, or enter another key."
)

_HEADERS = {"User-Agent": "bibscout (paper recommender)", "Zotero-API-Version": "3"}
_ATTEMPTS = 3
_PATIENCE = timedelta(seconds=15)  # a longer wait is left to the scheduler
_UNSTATED_WAIT = timedelta(minutes=1)
_PAGE_SIZE = 100
_KEY = re.compile(r"[A-Za-z0-9]{8,100}")
_VERSION = "Last-Modified-Version"


class UnreachableError(ZoteroError):
    """No whole reply came."""


class RefusedError(ZoteroError):
    """The key is not enough, or the local API is switched off."""


class ThrottledError(ZoteroError):
    """Zotero wants no request before `Connection.wait_until`."""


def _is_retryable(error: BaseException) -> bool:
    """A write whose reply is lost is not sent again, because it may have taken effect."""
    cause = error.__cause__
    if isinstance(cause, httpx.ReadError | httpx.RemoteProtocolError):
        return cause.request.method == "GET"
    return isinstance(error, ThrottledError)


class Connection:
    """Follows neither redirects nor links, so the key goes to `base_url` and nowhere else."""

    def __init__(self, base_url: str, *, offline: bool, key: str = "", seconds: int = 30) -> None:
        try:
            self._host = httpx.URL(base_url).host
        except httpx.InvalidURL:
            raise ZoteroError(f"{base_url} is not an address", "correct that setting") from None
        if offline and not is_loopback(self._host):
            raise ZoteroError(
                f"Requests to {self._host} are switched off by BIBSCOUT_OFFLINE",
                "unset it to use Zotero",
            )
        self.wait_until = datetime.now(UTC)
        self._client = httpx.Client(
            base_url=base_url,
            headers=_HEADERS | ({"Zotero-API-Key": key} if key else {}),
            timeout=httpx.Timeout(seconds, connect=10),
            verify=ssl_context(),
            # A proxy would carry even a loopback request off the machine.
            trust_env=not is_loopback(self._host),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @retry(
        retry=retry_if_exception(_is_retryable), stop=stop_after_attempt(_ATTEMPTS), reraise=True
    )
    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Return a reply of 200 or 304, after any wait that Zotero has asked for."""
        wait = self.wait_until - datetime.now(UTC)
        if wait > _PATIENCE:
            raise _throttled()
        time.sleep(max(wait.total_seconds(), 0))
        try:
            reply = self._client.request(method, path, **options)
        except httpx.HTTPError as error:
            raise self._unreachable(error) from error
        retry_after = requested_wait(reply.headers)
        if retry_after is None and reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            retry_after = _UNSTATED_WAIT
        waits = filter(None, (retry_after, requested_wait(reply.headers, "Backoff")))
        self.wait_until = datetime.now(UTC) + max(waits, default=timedelta())
        if retry_after is not None and reply.is_error:
            raise _throttled()
        return _accepted(reply)

    def _unreachable(self, error: httpx.HTTPError) -> UnreachableError:
        if isinstance(error, httpx.ConnectError | httpx.ProxyError):
            cause = f"could not be reached ({str(error).rstrip('.')})"
        elif isinstance(error, httpx.TimeoutException):
            cause = "did not answer in time"
        else:
            cause = "broke off its reply"
        return UnreachableError(f"Zotero at {self._host} {cause}", "try again later")


def body_of(reply: httpx.Response, shape: type[_Shape]) -> _Shape:
    try:
        return TypeAdapter(shape).validate_python(reply.json())
    except (ValidationError, ValueError):
        raise _not_from_zotero() from None


def _number_in(reply: httpx.Response, header: str) -> int:
    text = reply.headers.get(header, "")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise _not_from_zotero()
    return int(text)


def _not_from_zotero() -> ZoteroError:
    return ZoteroError(
        "The reply is not one that Zotero gives",
        "check whether the network wants you to log in, and the BIBSCOUT_ZOTERO settings",
    )


def _throttled() -> ThrottledError:
    return ThrottledError("Zotero is busy and has asked for a pause", "try again in a few minutes")


def _accepted(reply: httpx.Response) -> httpx.Response:
    if reply.status_code in (HTTPStatus.OK, HTTPStatus.NOT_MODIFIED):
        return reply
    if reply.status_code == HTTPStatus.FORBIDDEN:
        raise RefusedError(
            "Zotero does not accept the key, or it may not read this library",
            "make a key with library access at zotero.org/settings/keys and enter it",
        )
    remedy = "try again later"
    if reply.is_redirect:
        remedy = "bibscout follows no redirect, so check the BIBSCOUT_ZOTERO settings"
    elif reply.status_code == HTTPStatus.NOT_FOUND:
        remedy = "check that the library still exists"
    phrase = httpx.codes.get_reason_phrase(reply.status_code)
    raise ZoteroError(f"Zotero answered {reply.status_code} {phrase}".strip() + f"; {remedy}.")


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
        return None if reply.status_code == HTTPStatus.NOT_MODIFIED else _number_in(reply, _VERSION)

    def changed_items(
        self, prefix: str, since: int, version: int, start: int
    ) -> Iterator[ItemPage]:
        """Pages of changed items, including trashed ones, which `deleted_items` leaves out."""
        query = {"since": since, "includeTrashed": 1}
        for page in self._pages(f"/{prefix}/items/top", list[ApiObject], version, start, query):
            yield ItemPage(*page)

    def deleted_items(self, prefix: str, since: int, version: int) -> list[str]:
        reply = self.request("GET", f"/{prefix}/deleted", params={"since": since})
        if _number_in(reply, _VERSION) != version:
            raise ChangedMeanwhileError
        return body_of(reply, _Deleted).items

    def collections(self, prefix: str, version: int) -> list[ApiObject]:
        pages = self._pages(f"/{prefix}/collections", list[ApiObject], version)
        return [row for rows, _, _ in pages for row in rows]

    def create(self, path: str, objects: list[dict[str, Any]]) -> dict[int, str]:
        """Send a batch from `new_object`. Returns, by place, why Zotero does not have some."""
        try:
            written = body_of(self.request("POST", path, json=objects), _Written)
        except RefusedError:
            raise RefusedError(READ_ONLY) from None
        causes = {
            place: tidy(failure.message)[:200].rstrip(".") or f"error {failure.code}"
            for place, failure in written.failed.items()
            if failure.code != HTTPStatus.PRECONDITION_FAILED  # an earlier attempt made it
        }
        answered = written.successful.keys() | written.unchanged.keys() | written.failed.keys()
        if answered != set(range(len(objects))):
            raise _not_from_zotero()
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
            if version is not None and _number_in(reply, _VERSION) != version:
                raise ChangedMeanwhileError
            rows, total = body_of(reply, shape), _number_in(reply, "Total-Results")
            start += len(rows)
            if not rows and start < total:
                raise _not_from_zotero()
            yield rows, start, total
            if start >= total:
                return
