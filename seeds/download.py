"""Fetching a source's files, within limits."""

import ipaddress
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from recommender.errors import BibscoutError
from recommender.reading.findings import MAX_FILE_BYTES

if TYPE_CHECKING:
    import httpx

# Called with the address, the bytes received so far, and the total if the server gave one.
Progress = Callable[[str, int, int | None], None]
# The headers that make the next request for an address conditional.
Validators = dict[str, str]

_MAX_SECONDS = 900
_SILENT_SECONDS = 30
_LONGEST_PAUSE = timedelta(days=1)
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_WEB_PAGE = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_HEADERS = {"User-Agent": "bibscout (paper recommender)", "Accept": "*/*"}


class SourceError(BibscoutError):
    """A source cannot be fetched or understood.

    The message is a cause with no full stop. Anyone may read it, so it has no folder or password.
    """

    def __init__(self, cause: str, retry_after: timedelta = timedelta()) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def unexpected_reply(name: str, data: bytes, expected: str) -> SourceError:
    what = "a web page" if _WEB_PAGE.search(data[:1000]) else "cut off or damaged"
    return SourceError(
        f"{name} is {what if data.strip() else 'empty'}, not the {expected} that was expected"
    )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def public_url(url: str) -> str:
    """Without the user, the password and the query, any of which can be a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@dataclass(frozen=True)
class Reply:
    data: bytes
    validators: Validators
    changed: bool = True  # if not, there is no data


@dataclass(frozen=True)
class Downloader:
    offline: bool
    progress: Progress

    def get(self, url: str, validators: Validators | None = None) -> Reply:
        import httpx  # slow to import, and most runs download nothing

        shown = public_url(url)
        try:
            with (
                httpx.Client(
                    headers=_HEADERS,
                    timeout=httpx.Timeout(_SILENT_SECONDS, connect=10),
                    follow_redirects=True,
                    # A proxy would carry even a loopback request off the machine.
                    trust_env=not is_loopback(httpx.URL(url).host),
                    event_hooks={"request": [self._refuse_if_offline]},
                ) as client,
                client.stream("GET", url, headers=validators) as response,
            ):
                if validators and response.status_code == HTTPStatus.NOT_MODIFIED:
                    return Reply(b"", validators, changed=False)
                return Reply(self._read(shown, response), _validators(response))
        except httpx.TimeoutException:
            raise SourceError(f"{shown} did not answer in time") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise SourceError(f"{shown} could not be fetched ({str(error).rstrip('.')})") from None

    def _refuse_if_offline(self, request: "httpx.Request") -> None:
        """Runs before every request, so a redirect cannot leave the machine either."""
        if self.offline and not is_loopback(request.url.host):
            raise SourceError("downloads are switched off by BIBSCOUT_OFFLINE")

    def _read(self, url: str, response: "httpx.Response") -> bytes:
        if not response.is_success:
            raise SourceError(
                f"{url} answered {response.status_code} {response.reason_phrase}".strip(),
                _pause(response.headers.get("Retry-After", "")),
            )
        length = response.headers.get("Content-Length", "")
        deadline = time.monotonic() + _MAX_SECONDS
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_FILE_BYTES:
                raise SourceError(f"{url} is larger than {MAX_FILE_BYTES >> 20} MiB")
            if time.monotonic() > deadline:
                raise SourceError(f"{url} took over {_MAX_SECONDS // 60} minutes to download")
            self.progress(
                url, response.num_bytes_downloaded, int(length) if length.isdigit() else None
            )
        return bytes(body)


def _validators(response: "httpx.Response") -> Validators:
    values = {condition: response.headers.get(name, "") for name, condition in _CONDITIONS.items()}
    return {condition: value for condition, value in values.items() if value and value.isascii()}


def _pause(retry_after: str) -> timedelta:
    """The header is a number of seconds or a date."""
    try:
        if retry_after.isdecimal():
            return min(timedelta(seconds=int(retry_after)), _LONGEST_PAUSE)
        return min(parsedate_to_datetime(retry_after) - datetime.now(UTC), _LONGEST_PAUSE)
    except (ValueError, TypeError, OverflowError):
        return timedelta()
