"""Owner links, for the person at this machine's command line."""

import contextlib
import socket
import sys
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlsplit

from recommender.atomic_write import atomic_write
from server.settings import Settings

_ADDRESS_FILE = "addresses"
_KEPT_ADDRESSES = 3


def address_of(host: str, port: int) -> str:
    """Where a browser on this machine reaches a service that listens there."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def remember_address(data_dir: Path, address: str) -> None:
    """Record where the service listens. A few are kept, as two services may share the data."""
    addresses = list(dict.fromkeys([address, *_past_addresses(data_dir)]))[:_KEPT_ADDRESSES]
    # A full disk must not stop the service from starting.
    with contextlib.suppress(OSError), atomic_write(data_dir / _ADDRESS_FILE) as stream:
        stream.write("\n".join(addresses).encode())


def service_address(settings: Settings) -> str:
    """The public URL, or where the service listens, or else where it last did."""
    if settings.public_url:
        return settings.public_url
    addresses = _past_addresses(settings.data_dir) or [address_of(settings.host, settings.port)]
    return next(filter(is_listening, addresses), addresses[0])


def _past_addresses(data_dir: Path) -> list[str]:
    """The latest first."""
    try:
        return (data_dir / _ADDRESS_FILE).read_text(encoding="utf-8").split()
    except OSError:
        return []


def is_listening(address: str) -> bool:
    parts = urlsplit(address)
    try:
        with socket.create_connection((parts.hostname, parts.port or 80), timeout=2):
            return True
    except OSError:
        return False


def open_at_terminal(link: str) -> None:
    if sys.stdout.isatty():
        # In a thread, as some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[link]).start()
