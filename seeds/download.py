"""HTTP downloads, with limits on size, time and rate, and robots.txt."""

import ipaddress
import logging
import math
import re
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from urllib.parse import urlsplit

import httpx
from protego import Protego

from recommender.errors import BibscoutError
from recommender.reading.files import MAX_FILE_BYTES

_log = logging.getLogger(__name__)

# The headers that make the next request for an address conditional.
Validators = dict[str, str]

_MAX_SECONDS = 900
_SECONDS_BETWEEN_LOG_LINES = 2
_READ_TIMEOUT_SECONDS = 30
_CONDITIONAL_HEADERS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_STATED_RATE = re.compile(r"([1-9][0-9]{0,5})/([0-9]{1,2})s")
_WEB_PAGE = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_HEADERS = {"User-Agent": "bibscout (paper recommender)", "Accept": "*/*"}

_TRY_AGAIN = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

_AGENT = "bibscout"
_MAX_ROBOTS_BYTES = 500 << 10  # as much as RFC 9309 asks crawlers to read

_FIRST_BACKOFF = timedelta(minutes=1)
_MAX_REQUESTED_WAIT = timedelta(days=1)


class SourceError(BibscoutError):
    """A source cannot be fetched or read. Visitors see the cause, so it has no path or password."""

    def __init__(
        self,
        cause: str,
        *,
        retry_after: timedelta | None = None,
        status: int = 0,
        temporary: bool = False,
    ) -> None:
        super().__init__(cause)
        self.status = status  # of the HTTP reply, if that was the error
        self.retry_after = retry_after or timedelta()
        # Whether the source may well be right, as it is not after a 404.
        self.temporary = temporary or status >= 500 or status in _TRY_AGAIN


def unexpected_reply(name: str, data: bytes, expected: str) -> SourceError:
    what = "a web page" if is_web_page(data) else "cut off or damaged"
    return SourceError(
        f"{name} is {what if data.strip() else 'empty'}, not the {expected} that was expected",
        temporary=True,
    )


def is_web_page(data: bytes) -> bool:
    return bool(_WEB_PAGE.search(data[:1000]))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def public_url(url: str) -> str:
    """Drop the user, the password and the query, any of which can be a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def file_name(url: str) -> str:
    """The last part of a public URL, or all of it if that part is empty or hidden."""
    return url.rpartition("/")[2].strip("…") or url


@cache
def ssl_context() -> ssl.SSLContext:
    """Shared by all clients, because loading the certificates takes 30 ms."""
    return httpx.create_ssl_context()


class Throttle:
    """Lets one request run at a time, with a pause between two."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._stated_seconds = 0.0
        self._lock = threading.Lock()
        self._last = -math.inf

    @contextmanager
    def request(self) -> Iterator[None]:
        with self._lock:
            pause = max(self._seconds, self._stated_seconds)
            time.sleep(max(0, self._last + pause - time.monotonic()))
            try:
                yield
            finally:
                self._last = time.monotonic()

    def obey(self, headers: Mapping[str, str]) -> None:
        """Slow down to the rate that Crossref states in each reply, such as 1 request in "2s"."""
        stated = f"{headers.get('X-Rate-Limit-Limit')}/{headers.get('X-Rate-Limit-Interval')}"
        if rate := _STATED_RATE.fullmatch(stated):
            self._stated_seconds = int(rate[2]) / int(rate[1])


@dataclass(frozen=True)
class Reply:
    data: bytes
    validators: Validators
    changed: bool = True  # if not, there is no data


@dataclass(frozen=True)
class Downloader:
    offline: bool
    show_progress: Callable[[str], None] = lambda _: None
    throttles: dict[str, Throttle] = field(default_factory=dict)  # by service; copies share them
    throttle: Throttle | None = None
    public_url: Callable[[str], str] = public_url  # for messages, which visitors see
    check_robots: Callable[[str], None] | None = None  # set if nobody asked for this fetch

    def paced(self, service: str, seconds: float) -> "Downloader":
        """Return a copy that pauses between all of this process's requests to a service."""
        return replace(self, throttle=self.throttles.setdefault(service, Throttle(seconds)))

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Reply:
        return self._request("GET", url, headers or {})

    def post(self, url: str, json: object, headers: Mapping[str, str] | None = None) -> Reply:
        return self._request("POST", url, headers or {}, json=json)

    def get_from_site(self, url: str, validators: Validators | None = None) -> Reply:
        """Like `get`, for what is not an API: robots.txt applies, also to each redirect."""
        return self._request("GET", url, validators or {}, check=self.check_robots)

    def _request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        *,
        json: object = None,
        check: Callable[[str], None] | None = None,
    ) -> Reply:
        def before_request(request: httpx.Request) -> None:
            """Runs before every request, so a redirect cannot leave the machine either."""
            if self.offline and not is_loopback(request.url.host):
                raise SourceError("downloads are switched off by BIBSCOUT_OFFLINE", temporary=True)
            if check:
                check(str(request.url))

        shown = self.public_url(url)
        try:
            with (
                self.throttle.request() if self.throttle else nullcontext(),
                httpx.Client(
                    headers=_HEADERS,
                    timeout=httpx.Timeout(_READ_TIMEOUT_SECONDS, connect=10),
                    follow_redirects=True,
                    verify=ssl_context(),
                    # A proxy would carry even a loopback request off the machine.
                    trust_env=not is_loopback(httpx.URL(url).host),
                    event_hooks={"request": [before_request]},
                ) as client,
                client.stream(method, url, headers=headers, json=json) as response,
            ):
                if self.throttle:
                    self.throttle.obey(response.headers)
                if headers and response.status_code == HTTPStatus.NOT_MODIFIED:
                    return Reply(b"", dict(headers), changed=False)
                return Reply(self._read(shown, response), _validators(response))
        except httpx.TimeoutException:
            raise SourceError(f"{shown} did not answer in time", temporary=True) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"{shown} could not be fetched ({str(error).rstrip('.')})"
            raise SourceError(cause, temporary=True) from None

    def _read(self, url: str, response: httpx.Response) -> bytes:
        if not response.is_success:
            raise SourceError(
                f"{url} answered {response.status_code} {response.reason_phrase}".strip(),
                retry_after=requested_wait(response.headers),
                status=response.status_code,
            )
        length = response.headers.get("Content-Length", "")
        total = f" of {int(length) / 1e6:.1f}" if length.isdigit() else ""
        deadline, logged_at = time.monotonic() + _MAX_SECONDS, -math.inf
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_FILE_BYTES:
                raise SourceError(f"{url} is larger than {MAX_FILE_BYTES >> 20} MiB")
            if time.monotonic() > deadline:
                raise SourceError(
                    f"{url} took over {_MAX_SECONDS // 60} minutes to download", temporary=True
                )
            received = response.num_bytes_downloaded
            line = f"Downloading {file_name(url)}: {received / 1e6:.1f}{total} MB"
            self.show_progress(line)
            if str(received) == length or time.monotonic() - logged_at > _SECONDS_BETWEEN_LOG_LINES:
                logged_at = time.monotonic()
                _log.info("%s", line)
        return bytes(body)


def _validators(response: httpx.Response) -> Validators:
    return {
        request_header: value
        for header, request_header in _CONDITIONAL_HEADERS.items()
        if (value := response.headers.get(header)) and value.isascii()
    }


def backoff(failures: int, longest: timedelta = timedelta(hours=1)) -> timedelta:
    """Return the wait after this many failures in a row: 1, 2, 4… minutes."""
    return min(_FIRST_BACKOFF * (1 << min(failures - 1, 20)), longest)


def requested_wait(headers: Mapping[str, str], name: str = "Retry-After") -> timedelta | None:
    """Read a header that holds seconds or a date. None if it is absent or malformed."""
    value = headers.get(name, "")
    try:
        if value.isdecimal():
            wait = timedelta(seconds=int(value))
        else:
            wait = parsedate_to_datetime(value) - datetime.now(UTC)
    except (ValueError, TypeError, OverflowError):
        return None
    return min(max(wait, timedelta()), _MAX_REQUESTED_WAIT)


class DisallowedError(SourceError):
    def __init__(self, site: str) -> None:
        super().__init__(
            f"{site}/robots.txt disallows unattended downloads (use “Refresh now” on the Sources "
            "page, or “bibscout sources add”)",
            temporary=True,
        )


def robots_check(downloader: Downloader) -> Callable[[str], None]:
    """Return a function that raises for a disallowed URL. It reads each site's rules once."""

    @cache
    def rules_of(site: str) -> Protego:
        """A site without the file allows everything. One that fails to answer allows nothing."""
        try:
            data = downloader.get(f"{site}/robots.txt").data
        except SourceError as error:
            if not 400 <= error.status < 500 or error.status == HTTPStatus.TOO_MANY_REQUESTS:
                raise
            data = b""
        return Protego.parse(data[:_MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace"))

    def check(url: str) -> None:
        site = urlsplit(public_url(url))._replace(path="").geturl()
        if not rules_of(site).can_fetch(url, _AGENT):
            raise DisallowedError(site)

    return check
