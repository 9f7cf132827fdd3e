"""A list's mail and chat recipients, and sending its editions to them.

Any number of processes may try to send; one sends each message.
"""

import logging
import re
import secrets
from dataclasses import replace
from datetime import timedelta
from itertools import count
from typing import Any

from cryptography.fernet import InvalidToken

from feeds.messages import Message
from feeds.rendering import without_library
from recommender.errors import BibscoutError
from recommender.interests import Interest
from recommender.text.cleaning import tidy
from seeds.download import backoff
from server.errors import NotFoundError, QuotaError
from server.instance import Instance
from server.services.links import Links
from server.services.notifier import Notifier, split_address
from server.store import editions, interests, lists, recipients
from server.store.engine.database import Transaction
from server.store.recipients import Delivery, Recipient

_log = logging.getLogger(__name__)

MAX_LABEL_LENGTH = 80
_MAX_RECIPIENTS = 50
_MAX_ADDRESSES = 10  # of the e-mail addresses that an owner enters
_MAX_EMAIL_LENGTH = 254
_EMAIL = re.compile(r"[\w.%+'=-]+@[a-z0-9-]+(\.[a-z0-9-]+)+", re.ASCII | re.IGNORECASE)
_RESEND_AFTER = timedelta(minutes=10)
_LEASE = timedelta(minutes=5)  # longer than sending may take; then another process tries
_LONGEST_WAIT = timedelta(hours=2)
_PURPOSE = b"Apprise addresses"


def recipients_of(instance: Instance, list_id: str) -> list[Recipient]:
    _label_unlabelled(instance)
    with instance.database.read() as db:
        return recipients.find_recipients(db, list_id=list_id)


def count_waiting(instance: Instance, recipient: Recipient) -> int:
    """How many editions it has yet to receive."""
    with instance.database.read() as db:
        return len(recipients.find_deliveries(db, recipient.id, is_complete=False))


def get_recipient(instance: Instance, list_id: str, recipient_id: str) -> Recipient:
    for recipient in recipients_of(instance, list_id):
        if recipient.id == recipient_id:
            return recipient
    raise NotFoundError("This list is not sent there", "reload it to see where it is sent")


def add_recipients(
    instance: Instance,
    list_id: str,
    address: str,
    *,
    is_operator: bool,
    label: str = "",
    name_library: bool = False,
) -> list[Recipient]:
    """Add an e-mail address, or each recipient of an Apprise address. None is added twice."""
    named = _recipients_in(instance, list_id, address, is_operator=is_operator)
    choices: dict[str, Any] = {"name_library": name_library}
    if label := _checked_label(label):
        choices["label"] = label
    with instance.database.write() as db:
        if lists.get_list(db, list_id) is None:
            raise NotFoundError("That list has been deleted", "choose another")
        added = [_add(instance, db, replace(new, **choices)) for new in named]
        recipients.hand_over(db, list_id)

    first, is_new = added[0], added[0].id == named[0].id
    if not first.confirmed and (is_new or instance.now() >= first.created_at + _RESEND_AFTER):
        try:
            _ask_to_confirm(instance, first)
        except BibscoutError:
            if is_new:
                remove_recipient(instance, list_id, first.id)
            raise
    return added


def change_recipient(
    instance: Instance,
    recipient: Recipient,
    *,
    is_operator: bool,
    address: str = "",
    label: str = "",
    name_library: bool | None = None,
) -> Recipient:
    """Change what is given. The editions that wait for the recipient go to its new address."""
    list_id, label = recipient.list_id, _checked_label(label)
    named = []
    if address.strip():
        named = _recipients_in(instance, list_id, address, is_operator=is_operator)
    with instance.database.write() as db:
        needs_confirming = _readdress(instance, db, recipient, named)
        if label and label != recipient.label:
            label = _unused_label(db, replace(recipient, label=label))
            recipients.change_recipient(db, recipient.id, {"label": label})
        if name_library is not None:
            recipients.change_recipient(db, recipient.id, {"name_library": name_library})
    if named:
        instance.database.erase_deleted()

    changed = get_recipient(instance, list_id, recipient.id)
    if needs_confirming:
        _ask_to_confirm(instance, changed)
    return changed


def remove_recipient(instance: Instance, list_id: str, recipient_id: str) -> None:
    """The editions that wait for it go to the recipient that replaces it, now or later."""
    with instance.database.write() as db:
        if recipients.find_recipients(db, list_id=list_id, id=recipient_id):
            recipients.release_waiting(db, recipient_id)
            recipients.delete_recipients(db, id=recipient_id)
            recipients.hand_over(db, list_id)
    instance.database.erase_deleted()


def subscription(instance: Instance, mail_token: str) -> Recipient | None:
    if not mail_token.isprintable():  # PostgreSQL refuses a null character
        return None
    with instance.database.read() as db:
        return next(iter(recipients.find_recipients(db, mail_token=mail_token)), None)


def confirm(instance: Instance, mail_token: str) -> None:
    if (recipient := subscription(instance, mail_token)) is None:
        raise NotFoundError("This link is no longer valid", "add the address to the list again")
    with instance.database.write() as db:
        recipients.change_recipient(db, recipient.id, {"confirmed": True})


def unsubscribe(instance: Instance, mail_token: str) -> None:
    if recipient := subscription(instance, mail_token):
        with instance.database.write() as db:
            recipients.delete_recipients(db, id=recipient.id)
        instance.database.erase_deleted()


def _recipients_in(
    instance: Instance, list_id: str, address: str, *, is_operator: bool
) -> list[Recipient]:
    """A new recipient, not yet stored, for each that the address names."""

    def recipient(name: str, label: str, sealed_address: str) -> Recipient:
        return Recipient(
            id=secrets.token_hex(6),
            list_id=list_id,
            name=name,
            label=label,
            sealed_address=sealed_address,
            mail_token=secrets.token_urlsafe(24),
            confirmed=bool(sealed_address),
            name_library=False,
            created_at=instance.now(),
            next_try_at=instance.now(),
        )

    address, has_mail = address.strip(), bool(instance.settings.mail_url)
    if "://" not in address and has_mail:
        if len(address) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(address):
            raise BibscoutError("That is not one e-mail address", "write it like you@example.org")
        return [recipient(address, address, "")]
    if not is_operator:
        raise BibscoutError(
            "Only the operator can add that kind of address",
            "give an e-mail address"
            if has_mail
            else "ask them to set up mail or, if that is you, use a link from “bibscout open”",
        )
    if "://" not in address:
        raise BibscoutError(
            "An e-mail address alone does not say which mail server to send through",
            "write it like mailtos://USER:PASSWORD@example.org",
        )

    named = []
    for part in split_address(address):
        notifier = _notifier(instance, part)
        sealed = instance.cipher(_PURPOSE).encrypt(part.encode()).decode()
        named.append(recipient(notifier.name, notifier.mailbox or notifier.name, sealed))
    return named


def _add(instance: Instance, db: Transaction, new: Recipient) -> Recipient:
    """Returns the new recipient, or the list's earlier one with the same address."""
    stored = recipients.find_recipients(db, list_id=new.list_id)
    for other in stored:
        if _address(instance, other) == _address(instance, new):
            return other
    limit = _MAX_RECIPIENTS if new.sealed_address else _MAX_ADDRESSES
    if len(stored) >= limit:
        raise QuotaError(f"A list can be sent to {limit} addresses", "remove one first")
    new = replace(new, label=_unused_label(db, new))
    recipients.add_recipient(db, new)
    return new


def _readdress(
    instance: Instance, db: Transaction, edited: Recipient, named: list[Recipient]
) -> bool:
    """Give a recipient a new address, and return whether that must be confirmed.

    If the address names several, each mailbox that the list has is updated, and the rest added.
    """
    stored = recipients.find_recipients(db, list_id=edited.list_id)
    others = [other for other in stored if other.id != edited.id]
    by_mailbox = {_mailbox(instance, one): one for one in [*others, edited]}
    by_mailbox.pop("", None)
    pairs = [(new, by_mailbox.get(_mailbox(instance, new))) for new in named]
    is_taken = any(old == edited for _, old in pairs)

    needs_confirming = False
    for new, same_mailbox in pairs:
        old = same_mailbox if len(named) > 1 else None
        if old is None and (len(named) == 1 or not is_taken):
            old, is_taken = edited, True
        if old is None:
            _add(instance, db, new)
        elif _address(instance, old) != _address(instance, new):
            if any(_address(instance, other) == _address(instance, new) for other in others):
                raise BibscoutError("This list is sent there already", "remove one of the two")
            fields = ("name", "sealed_address", "mail_token", "confirmed")
            changes = {name: getattr(new, name) for name in fields} | _recovered(instance)
            if old.label.lower() in (old.name.lower(), _mailbox(instance, old)):
                changes["label"] = _unused_label(db, replace(old, label=new.label))
            recipients.change_recipient(db, old.id, changes)
            needs_confirming = not new.confirmed
    return needs_confirming


def _label_unlabelled(instance: Instance) -> None:
    """Finish an upgrade, which cannot read addresses: label each, and split one of several."""
    with instance.database.read() as db:
        if not recipients.find_recipients(db, label=""):
            return
    with instance.database.write() as db:
        for stored in recipients.find_recipients(db, label=""):
            try:
                address = _unseal(instance, stored)
                first, *others = _recipients_in(instance, stored.list_id, address, is_operator=True)
            except BibscoutError:
                first, others = replace(stored, label=stored.name), []
            changes = {"sealed_address": first.sealed_address, "label": _unused_label(db, first)}
            recipients.change_recipient(db, stored.id, changes)
            for other in others:
                recipients.add_recipient(db, replace(other, label=_unused_label(db, other)))
                for delivery in recipients.find_deliveries(db, stored.id):
                    recipients.save_delivery(db, replace(delivery, recipient_id=other.id))


def _checked_label(label: str) -> str:
    if len(label := tidy(label)) > MAX_LABEL_LENGTH:
        raise BibscoutError("That label is too long", f"keep to {MAX_LABEL_LENGTH} characters")
    return label


def _unused_label(db: Transaction, recipient: Recipient) -> str:
    """Its label, numbered if another recipient of the list has that."""
    stored = recipients.find_recipients(db, list_id=recipient.list_id)
    taken = {other.label for other in stored if other.id != recipient.id}
    if recipient.label not in taken:
        return recipient.label
    numbered = (f"{recipient.label} {number}" for number in count(2))
    return next(label for label in numbered if label not in taken)


def _unseal(instance: Instance, recipient: Recipient) -> str:
    try:
        return instance.cipher(_PURPOSE).decrypt(recipient.sealed_address).decode()
    except InvalidToken:
        raise BibscoutError(
            "The stored address cannot be read, as this bibscout's secret key has changed",
            "enter it again, or put the old secret key back",
        ) from None


def _address(instance: Instance, recipient: Recipient) -> str:
    """For comparing. Empty if it cannot be read."""
    try:
        return _unseal(instance, recipient) if recipient.sealed_address else recipient.name.lower()
    except BibscoutError:
        return ""


def _mailbox(instance: Instance, recipient: Recipient) -> str:
    address = _address(instance, recipient)
    return _notifier(instance, address).mailbox.lower() if "://" in address else address


def _notifier(instance: Instance, address: str) -> Notifier:
    return Notifier(address, offline=instance.settings.offline)


def _ask_to_confirm(instance: Instance, recipient: Recipient) -> None:
    # It has no text of the owner's, who may have typed a stranger's address.
    request = Message(
        "Confirm your address",
        [],
        "Someone asked bibscout to send paper recommendations to this address. If that was not "
        "you, ignore this message, and none will be sent.",
        {"Confirm": Links(instance.settings.public_url or "").subscription(recipient.mail_token)},
    )
    _send(instance, recipient, request)
    with instance.database.write() as db:
        recipients.change_recipient(db, recipient.id, {"created_at": instance.now()})


def send_due_messages(instance: Instance) -> None:
    """Send every waiting edition whose recipient is due, each recipient's oldest first."""
    _label_unlabelled(instance)
    while True:
        with instance.database.read() as db:
            due = recipients.due_recipients(db, instance.now(), instance.now() + _LONGEST_WAIT)
        if not sum(_send_next(instance, recipient) for recipient in due):
            return


def send_test(instance: Instance, recipient: Recipient) -> None:
    """Send a message now, with the latest edition if it came before the recipient was added.

    If that works, the editions that wait follow at once.
    """
    if not recipient.confirmed:
        raise BibscoutError("That address is not confirmed yet", "open the link that it was sent")
    with instance.database.read() as db:
        latest, delivery = editions.last_edition(db, recipient.list_id), None
        if latest and not recipients.find_deliveries(db, recipient.id, edition_id=latest.id):
            delivery = Delivery(recipient.id, latest.id)
        message = _message(instance, db, recipient, delivery)

    intro = "This is a test. New papers will arrive here."
    sent = _send(instance, recipient, replace(message, intro=intro))
    with instance.database.write() as db:
        if delivery:
            recipients.save_delivery(db, _advanced(delivery, message, sent))
        if recipient.problem:  # a process that has started to send since keeps its turn
            recipients.change_recipient(
                db, recipient.id, _recovered(instance), next_try_at=recipient.next_try_at
            )


def _send_next(instance: Instance, recipient: Recipient) -> bool:
    """Returns whether a message was sent."""
    lease = {"next_try_at": instance.now() + _LEASE}
    with instance.database.write() as db:
        waiting = recipients.find_deliveries(db, recipient.id, is_complete=False)
        if not waiting or not recipients.change_recipient(
            db, recipient.id, lease, next_try_at=recipient.next_try_at
        ):
            return False
        [recipient] = recipients.find_recipients(db, id=recipient.id)
        message = _message(instance, db, recipient, waiting[0])

    try:
        sent = _send(instance, recipient, message)
    except BibscoutError as error:
        if str(error) != recipient.problem:
            _log.warning("An edition of list %s was not sent. %s", recipient.list_id, error)
        failures = recipient.failures + 1
        retry_at = instance.now() + backoff(failures)
        failed = {"next_try_at": retry_at, "failures": failures, "problem": str(error)}
        with instance.database.write() as db:  # unless the address was corrected meanwhile
            recipients.change_recipient(db, recipient.id, failed, **lease)
        return False

    with instance.database.write() as db:
        recipients.save_delivery(db, _advanced(waiting[0], message, sent))
        recipients.change_recipient(
            db, recipient.id, _recovered(instance) | {"last_sent_at": instance.now()}
        )
    return True


def _advanced(delivery: Delivery, message: Message, sent: int) -> Delivery:
    is_complete = sent == len(message.hits)
    return replace(delivery, papers_sent=delivery.papers_sent + sent, is_complete=is_complete)


def _recovered(instance: Instance) -> dict[str, Any]:
    return {"next_try_at": instance.now(), "failures": 0, "problem": ""}


def _has_found_name(interest: Interest) -> bool:
    """A collection's name, typed words and a new name are the owner's own, and so are private."""
    return interest.kind == "topic" and set(interest.name.split(", ")) <= set(interest.phrases)


def _message(
    instance: Instance, db: Transaction, recipient: Recipient, delivery: Delivery | None
) -> Message:
    paper_list = lists.get_list(db, recipient.list_id)
    if paper_list is None:
        raise BibscoutError("That list has been deleted", "choose another")
    library_id = paper_list.library_id
    hits = editions.hits_of(db, delivery.edition_id)[delivery.papers_sent :] if delivery else []
    name = paper_list.options.name
    if not recipient.name_library:
        stored = interests.list_saved(db, library_id)
        subjects = {interest.name for interest in stored if _has_found_name(interest)}
        hits = [without_library(hit, subjects) for hit in hits]
        if name in {interest.name for interest in stored} - subjects:
            name = ""  # an interest's list takes its name

    message = Message(name, hits)
    if not instance.settings.public_url:  # links to this machine would lead nowhere on a phone
        return message
    links = Links(instance.settings.public_url)
    return replace(
        message,
        links={"Open the list": links.paper_list(library_id, paper_list.id)},
        actions=lambda paper_id: {
            "Save": links.mark(paper_id, library_id, "saved"),
            "Not for me": links.mark(paper_id, library_id, "dismissed"),
        },
    )


def _send(instance: Instance, recipient: Recipient, message: Message) -> int:
    """Returns how many of the papers it carried."""
    settings = instance.settings
    if recipient.sealed_address:
        return _notifier(instance, _unseal(instance, recipient)).send(message)
    if not (settings.mail_url and settings.public_url):
        raise BibscoutError("This bibscout no longer has mail set up", "tell its operator")

    notifier = _notifier(instance, settings.mail_url.get_secret_value())
    unsubscribe_url = ""
    if recipient.confirmed:
        unsubscribe_url = Links(settings.public_url).unsubscribe(recipient.mail_token)
        message = replace(message, links={**message.links, "Unsubscribe": unsubscribe_url})
    notifier.address_to(recipient.name, unsubscribe_url)
    return notifier.send(message)
