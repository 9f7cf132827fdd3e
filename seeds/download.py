"""Fetching a source's files, within limits."""

import ipaddress
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from recommender.errors import BibscoutError
from recommender.reading.findings import MAX_FILE_BYTES

if TYPE_CHECKING:
    import httpx

# Called with the address, the bytes received so far, and the total if the server gave one.
Progress = Callable[[str, int, int | None], None]

_MAX_SECONDS = 900
_HEADERS = {"User-Agent": "bibscout (paper recommender)", "Accept": "*/*"}


class SourceError(BibscoutError):
    """A source cannot be fetched or understood. The message is a cause with no full stop."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Downloader:
    offline: bool
    progress: Progress

    def get(self, url: str) -> bytes:
        import httpx  # slow to import, and most runs download nothing

        try:
            with (
                httpx.Client(
                    headers=_HEADERS,
                    timeout=httpx.Timeout(30, connect=10),
                    follow_redirects=True,
                    # A proxy would carry even a loopback request off the machine.
                    trust_env=not is_loopback(httpx.URL(url).host),
                    event_hooks={"request": [self._refuse_if_offline]},
                ) as client,
                client.stream("GET", url) as response,
            ):
                return self._read(url, response)
        except httpx.TimeoutException:
            raise SourceError(f"{url} did not answer in time") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise SourceError(f"{url} could not be fetched ({str(error).rstrip('.')})") from None

    def _refuse_if_offline(self, request: "httpx.Request") -> None:
        """Runs before every request, so a redirect cannot leave the machine either."""
        if self.offline and not is_loopback(request.url.host):
            raise SourceError("downloads are switched off by BIBSCOUT_OFFLINE")

    def _read(self, url: str, response: "httpx.Response") -> bytes:
        if not response.is_success:
            raise SourceError(
                f"{url} answered {response.status_code} {response.reason_phrase}".strip()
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
