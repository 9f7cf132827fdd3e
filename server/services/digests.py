"""The folder of `bibscout digest`: its history, and the site and messages that follow from it.

The history is saved first, so a killed run loses nothing.
"""

import contextlib
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from feeds.messages import Message
from feeds.site import FILES, History, write_site
from recommender.atomic_write import atomic_write
from recommender.errors import BibscoutError, unwritable
from server.services.notifier import Notifier, split_address

_HISTORY = "sent.json"
_PASSWORD = re.compile(r"(?<=://)([^:/?]*):[^/?]*(?=@)|(?<=[?&])pass(?:word)?=[^&]*")


@dataclass(frozen=True)
class DigestRecipient:
    label: str  # it names no mailbox or host, since a workflow's log can be public
    given: str  # the address as it was given, which can name several recipients
    address: str
    notifier: Notifier


def digest_recipients(addresses: Sequence[str], *, offline: bool) -> list[DigestRecipient]:
    recipients = []
    for number, given in enumerate(map(str.strip, addresses), start=1):
        try:
            parts = split_address(given)
        except BibscoutError as error:
            raise BibscoutError(f"--notify, address {number}: {error}") from None
        for place, address in enumerate(parts, start=1):
            notifier = Notifier(address, offline=offline)
            which = f", recipient {place} of {len(parts)}" if len(parts) > 1 else ""
            label = f"address {number} ({notifier.name}{which})"
            recipients.append(DigestRecipient(label, given, address, notifier))
    return recipients


class DigestFolder:
    def __init__(self, path: Path, *, is_site: bool) -> None:
        self._path, self._is_site = path, is_site
        self.history = self._read()

    def identify(self, recipients: Iterable[DigestRecipient]) -> dict[str, DigestRecipient]:
        """The recipients by their ids in the history, which now owes them what they lack.

        A mailbox keeps its id when the mail server changes, and any address when its password does.
        """
        by_id: dict[str, DigestRecipient] = {}
        for recipient in recipients:
            own = self._id(recipient.notifier.mailbox.lower() or recipient.address)
            if own in by_id and by_id[own].address != recipient.address:
                own = self._id(recipient.address)
            by_id.setdefault(own, recipient)

        for edition in self.history.editions:
            # A history can also owe an edition to an address as a whole.
            owed = {own: self._id(one.given) for own, one in by_id.items()}
            owed = {own: whole for own, whole in owed.items() if whole in edition.pending}
            others = [pending for pending in edition.pending if pending not in owed.values()]
            edition.pending = list(dict.fromkeys([*others, *owed]))
        self.history.hand_over(by_id)
        return by_id

    def send_pending(self, recipient_id: str, notifier: Notifier) -> int:
        """Send a recipient the editions that it lacks, oldest first. Returns how many papers."""
        links = {"All editions": f"{self.history.url}/"} if self.history.url else {}
        total = 0
        for edition in self.history.editions:
            while recipient_id in edition.pending:
                received = edition.received.get(recipient_id, 0)
                count = notifier.send(Message("", edition.hits[received:], links=links))
                edition.received[recipient_id] = received + count
                if received + count == len(edition.hits):
                    edition.pending.remove(recipient_id)
                self.save_history()
                total += count
        return total

    def save_history(self) -> None:
        self._write(_HISTORY, self.history.to_json())

    def save_site(self, library_keys: Iterable[str]) -> None:
        for name, data in write_site(self.history, library_keys).items():
            self._write(name, data)

    def _id(self, address: str) -> str:
        public = _PASSWORD.sub(r"\1", address)
        return hashlib.sha256(f"{self.history.id} {public}".encode()).hexdigest()[:12]

    def _read(self) -> History:
        path = self._path / _HISTORY
        if path.exists():
            try:
                return History.from_json(path.read_bytes())
            except (ValueError, KeyError, TypeError, AttributeError):
                raise BibscoutError(
                    f"{path} is damaged, or is from a newer bibscout",
                    "put back an earlier copy, or empty the folder to start again",
                ) from None
        if taken := [name for name in FILES if (self._path / name).exists()]:
            raise BibscoutError(
                f"{self._path / taken[0]} would be overwritten, and there is no {_HISTORY} by it",
                "give --site a folder of its own",
            )
        return History()

    def _write(self, name: str, data: bytes) -> None:
        with atomic_write(self._path / name) as stream:
            stream.write(data)
        if self._is_site:
            (self._path / name).chmod(0o644)  # a web server runs as another user


@contextlib.contextmanager
def open_folder(path: Path, *, is_site: bool) -> Iterator[DigestFolder]:
    """Hold the folder for one run."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / ".lock", timeout=0):
            yield DigestFolder(path, is_site=is_site)
    except Timeout:
        raise BibscoutError(f"Another run is using {path}", "wait for it to end") from None
    except OSError as error:
        raise unwritable(path, error) from None
