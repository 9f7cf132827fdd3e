"""Sending a message to an Apprise address."""

import logging
import re
from dataclasses import replace

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.plugins.email import NotifyEmail
from apprise.plugins.ntfy import NotifyNtfy

from feeds.messages import Message, chat_text, write_chat, write_html, write_text
from recommender.errors import BibscoutError
from seeds.download import is_loopback

# Apprise's messages quote addresses and replies, which can hold secrets. Only status codes are
# taken from them, and it logs a mail server's at the debug level.
logging.getLogger("apprise").propagate = False
logging.getLogger("apprise").setLevel(logging.DEBUG)

_TIMEOUT_SECONDS = 60
_ASSET = AppriseAsset(
    app_id="bibscout",
    app_desc="bibscout",
    app_url="",
    image_url_mask="",
    image_url_logo="",
    image_path_mask=False,
)
_MAX_CHAT_BYTES = 8000
_MAX_NTFY_BYTES = 4000  # it takes 4,096, not the 7,800 that Apprise assumes
_CHAT_MARGIN = 30  # for what Apprise puts between the subject and the text
# In other addresses, what looks like a host can be a token or a topic.
_DIRECT_SCHEMES = re.compile(r"(mailto|json|form|xml|mmost|rocket|gotify)s?://", re.IGNORECASE)
_STATUS = re.compile(r"(?:error=|Exception: .*?\(|refused: |': \()([45]\d\d)\b")
_RECIPIENT_FIELDS = ("targets", "topics", "channels")  # as Apprise's services name them


class SendError(BibscoutError):
    """A message was not accepted. The text never quotes the address."""


def split_address(address: str) -> list[str]:
    """An address for each mailbox, channel or topic that this one names.

    Apprise tells only whether all of them took a message, so each is sent to on its own.
    """
    service = _service(address)
    has_copies = isinstance(service, NotifyEmail) and (service.cc or service.bcc)
    if len(service) < 2 and not has_copies:
        return [address]

    if isinstance(service, NotifyEmail):
        named = {mailbox: name for name, mailbox in service.targets}
        named = dict.fromkeys([*named, *sorted(service.cc | service.bcc)], False) | named
        service.targets = [(name, mailbox) for mailbox, name in named.items()]
        service.cc, service.bcc = set(), set()
    for name in _RECIPIENT_FIELDS:
        recipients = getattr(service, name, None)
        if isinstance(recipients, list) and len(recipients) == len(service):
            addresses = []
            for recipient in recipients:
                setattr(service, name, [recipient])
                addresses.append(service.url())  # type: ignore[no-untyped-call]
            return addresses
    return [address]


def _service(address: str) -> NotifyBase:
    service: NotifyBase | None = Apprise.instantiate(address, asset=_ASSET)
    if service is None:
        raise BibscoutError(
            "That is not an address that Apprise can send to",
            "write it like mailtos://USER:PASSWORD@example.org or slack://TOKEN/TOKEN/TOKEN, "
            "with any / ? # or % in a password percent-encoded",
        )
    if isinstance(service, NotifyEmail) and not service.targets:
        raise BibscoutError("That address names no valid mailbox", "check what follows “to=”")
    return service


class Notifier:
    def __init__(self, address: str, *, offline: bool) -> None:
        service = self._service = _service(address)
        host = service.smtp_host if isinstance(service, NotifyEmail) else service.host
        self._is_blocked = offline and not (_DIRECT_SCHEMES.match(address) and is_loopback(host))

    @property
    def name(self) -> str:
        """The kind of service, such as "Slack"."""
        return str(self._service.service_name)

    @property
    def mailbox(self) -> str:
        """The e-mail address that it sends to. Empty for chat."""
        return self._service.targets[0][1] if isinstance(self._service, NotifyEmail) else ""

    def address_to(self, email: str, unsubscribe_url: str = "") -> None:
        """Make a mailto address send to this one recipient."""
        mail = self._service
        assert isinstance(mail, NotifyEmail)
        mail.targets, mail.cc, mail.bcc = [(False, email)], set(), set()
        if unsubscribe_url:  # RFC 8058
            mail.headers["List-Unsubscribe"] = f"<{unsubscribe_url}>"
            mail.headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"

    def send(self, message: Message) -> int:
        """Send as many of the papers as the service takes in one message, and return how many."""
        service = self._service
        # Mail services default to HTML. So does Telegram, which has no subject.
        is_html = service.resolve_format() == NotifyFormat.HTML
        if is_html and service.title_maxlen and service.body_maxlen > _MAX_CHAT_BYTES:
            self._notify(message.subject, write_html(message), NotifyFormat.HTML)
        elif isinstance(service, NotifyEmail):
            self._notify(message.subject, write_text(message), NotifyFormat.TEXT)
        else:
            return self._send_chat(message)
        return len(message.hits)

    def _send_chat(self, message: Message) -> int:
        service = self._service
        limit = _MAX_NTFY_BYTES if isinstance(service, NotifyNtfy) else _MAX_CHAT_BYTES
        subject_bytes = len(chat_text(message.subject).encode())
        room = min(service.body_maxlen, limit) - subject_bytes - _CHAT_MARGIN
        body, count = write_chat(message, max(room, _CHAT_MARGIN))
        subject = chat_text(replace(message, hits=message.hits[:count]).subject)

        # The text holds no markup, and converting it to Markdown would break its links.
        is_markdown = service.resolve_format(NotifyFormat.TEXT) == NotifyFormat.MARKDOWN
        self._notify(subject, body, NotifyFormat.MARKDOWN if is_markdown else NotifyFormat.TEXT)
        return count

    def _notify(self, subject: str, body: str, format_: NotifyFormat) -> None:
        if self._is_blocked:
            raise SendError("Sending is switched off by BIBSCOUT_OFFLINE", "unset it")
        result = Apprise(self._service).notify(
            body, subject, body_format=format_, timeout=_TIMEOUT_SECONDS, log_level=logging.DEBUG
        )
        if result:
            return
        if status := _STATUS.search("\n".join(entry.message for entry in result.logs())):
            raise SendError(
                f"The {self.name} server refused the message with code {status[1]}",
                "if that lasts, check the address and its password or token",
            )
        raise SendError(
            f"The {self.name} server could not be reached, or did not take the message",
            "if that lasts, check the address, its port and the network",
        )
