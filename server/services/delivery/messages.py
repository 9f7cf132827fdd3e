"""Sending editions to their targets. Any number of processes may try; one sends each."""

import logging
from dataclasses import replace
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from cryptography.fernet import InvalidToken

from feeds.digest import Digest
from recommender.errors import BibscoutError
from seeds.download import backoff
from server.instance import Instance, now
from server.services.delivery.links import Links
from server.store import editions, lists, targets
from server.store.engine.database import Transaction
from server.store.targets import Target

if TYPE_CHECKING:
    from server.services.delivery.notifier import Notifier

_log = logging.getLogger(__name__)

_PURPOSE = b"Apprise addresses"
_LEASE = timedelta(minutes=5)  # longer than sending may take; then another process tries
_LONGEST_WAIT = timedelta(hours=2)


def seal(instance: Instance, address: str) -> str:
    return instance.cipher(_PURPOSE).encrypt(address.encode()).decode()


def unseal(instance: Instance, target: Target) -> str | None:
    """None if the instance's secret key has changed."""
    try:
        return instance.cipher(_PURPOSE).decrypt(target.sealed_address).decode()
    except InvalidToken:
        return None


def notifier_for(instance: Instance, address: str) -> "Notifier":
    from server.services.delivery.notifier import Notifier  # slow, and most instances send nothing

    return Notifier(address, offline=instance.settings.offline)


def send_due_messages(instance: Instance) -> None:
    """Send every waiting edition whose target is due, each target's oldest first."""
    while True:
        with instance.database.read() as db:
            due = targets.due_targets(db, now(), now() + _LONGEST_WAIT)
        if not sum(_send_oldest(instance, target) for target in due):
            return


def send_test(instance: Instance, target: Target) -> None:
    """Send the list's latest edition now. If that works, waiting editions follow at once."""
    if not target.confirmed:
        raise BibscoutError("That address is not confirmed yet", "open the link that it was sent")
    with instance.database.read() as db:
        digest = _digest(instance, db, target, editions.last_id_with_papers(db, target.list_id))
    send(instance, target, replace(digest, intro="This is a test. New editions will arrive here."))
    with instance.database.write() as db:
        # A process that is sending now has cleared the problem, and keeps its turn.
        if target.problem:
            targets.change_target(db, target.id, _recovered(), problem=target.problem)


def send(instance: Instance, target: Target, digest: Digest) -> None:
    settings = instance.settings
    if target.sealed_address:
        if (address := unseal(instance, target)) is None:
            raise BibscoutError(
                "The stored address cannot be read, as this bibscout's secret key has changed",
                "remove it and add it again, or put the old secret key back",
            )
        notifier_for(instance, address).send(digest)
        return
    if not (settings.mail_url and settings.public_url):
        raise BibscoutError("This bibscout no longer has mail set up", "tell its operator")
    notifier = notifier_for(instance, settings.mail_url.get_secret_value())
    unsubscribe_url = ""
    if target.confirmed:
        unsubscribe_url = Links(settings.public_url).unsubscribe(target.mail_token)
        digest = replace(digest, links={**digest.links, "Unsubscribe": unsubscribe_url})
    notifier.address_to(target.name, unsubscribe_url)
    notifier.send(digest)


def _send_oldest(instance: Instance, target: Target) -> bool:
    """Returns whether an edition was sent."""
    with instance.database.write() as db:
        edition_id = targets.oldest_waiting(db, target.id)
        lease = {"next_try_at": now() + _LEASE, "problem": ""}
        if edition_id is None or not targets.change_target(
            db, target.id, lease, next_try_at=target.next_try_at
        ):
            return False
        digest = _digest(instance, db, target, edition_id)
    try:
        send(instance, target, digest)
    except BibscoutError as error:
        if str(error) != target.problem:
            _log.warning("An edition of list %s was not sent. %s", target.list_id, error)
        failures = target.failures + 1
        retry = {"next_try_at": now() + backoff(failures), "failures": failures}
        with instance.database.write() as db:
            targets.change_target(db, target.id, retry | {"problem": str(error)})
        return False
    with instance.database.write() as db:
        # If the list was edited meanwhile, SQLite may have given this id to a new edition.
        sent = {hit.paper.id for hit in digest.hits}
        if all(hit.paper.id in sent for hit in editions.hits_of(db, edition_id)):
            targets.dequeue(db, target.id, edition_id)
        targets.change_target(db, target.id, _recovered() | {"last_sent_at": now()})
    return True


def _recovered() -> dict[str, Any]:
    return {"next_try_at": now(), "failures": 0, "problem": ""}


def _digest(instance: Instance, db: Transaction, target: Target, edition_id: int | None) -> Digest:
    paper_list = lists.get_list(db, target.list_id)
    if paper_list is None:
        raise BibscoutError("That list has been deleted", "choose another")
    hits = editions.hits_of(db, edition_id) if edition_id else []
    digest = Digest(paper_list.options.name, hits)
    if not instance.settings.public_url:  # links to this machine would lead nowhere on a phone
        return digest
    links, library_id = Links(instance.settings.public_url), paper_list.library_id
    return replace(
        digest,
        links={"Open the list": links.paper_list(library_id, paper_list.id)},
        actions=lambda paper_id: {
            "Save": links.mark(paper_id, library_id, "saved"),
            "Dismiss": links.mark(paper_id, library_id, "dismissed"),
        },
    )
