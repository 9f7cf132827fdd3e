"""Requests to either API, at the pace that Zotero asks for."""

import time
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Any, Self, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError
from tenacity import retry, retry_if_exception, stop_after_attempt

from recommender.errors import BibscoutError
from seeds.download import is_loopback, requested_wait, ssl_context

_Shape = TypeVar("_Shape")

_HEADERS = {"User-Agent": "bibscout (paper recommender)", "Zotero-API-Version": "3"}
_ATTEMPTS = 3
_PATIENCE = timedelta(seconds=15)  # a longer wait is left to the scheduler
_UNSTATED_WAIT = timedelta(minutes=1)


class ZoteroError(BibscoutError):
    """Zotero cannot be read or written to."""


class UnreachableError(ZoteroError):
    """No whole reply came."""


class ForbiddenError(ZoteroError):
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
        raise not_from_zotero() from None


def number_in(reply: httpx.Response, header: str) -> int:
    text = reply.headers.get(header, "")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise not_from_zotero()
    return int(text)


def not_from_zotero() -> ZoteroError:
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
        raise ForbiddenError(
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
