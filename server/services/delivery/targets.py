"""Adding and removing a list's e-mail and chat targets."""

import re
import secrets
from datetime import timedelta

from feeds.digest import Digest
from recommender.errors import BibscoutError
from server.errors import NotFoundError, QuotaError
from server.instance import Instance, now
from server.services.delivery import messages
from server.services.delivery.links import Links
from server.store import lists, targets
from server.store.targets import Target

_MAX_TARGETS = 10
_MAX_EMAIL_LENGTH = 254
_EMAIL = re.compile(r"[\w.%+'=-]+@[a-z0-9-]+(\.[a-z0-9-]+)+", re.ASCII | re.IGNORECASE)
_RESEND_AFTER = timedelta(minutes=10)


def targets_of(instance: Instance, list_id: str) -> list[Target]:
    with instance.database.read() as db:
        return targets.find_targets(db, list_id=list_id)


def get_target(instance: Instance, list_id: str, target_id: str) -> Target:
    for target in targets_of(instance, list_id):
        if target.id == target_id:
            return target
    raise NotFoundError("This list is not sent there", "reload it to see where it is sent")


def add_target(instance: Instance, list_id: str, address: str, *, is_operator: bool) -> Target:
    """Add an Apprise address or an e-mail address. One that the list has is not added again."""
    address = address.strip()
    if "://" not in address and instance.settings.mail_url:
        return _add_email(instance, list_id, address)
    if "://" not in address and is_operator:
        raise BibscoutError(
            "An e-mail address alone does not say which mail server to send through",
            "write it like mailtos://USER:PASSWORD@example.org",
        )
    if not is_operator:
        raise BibscoutError(
            "Only the operator can add that kind of address",
            "give an e-mail address"
            if instance.settings.mail_url
            else "ask them to set up mail or, if that is you, use a link from “bibscout open”",
        )
    name = messages.notifier_for(instance, address).name
    target = _new_target(list_id, name, messages.seal(instance, address))
    return _store(instance, target)


def remove_target(instance: Instance, list_id: str, target_id: str) -> None:
    with instance.database.write() as db:
        targets.delete_targets(db, list_id=list_id, id=target_id)
    instance.database.erase_deleted()


def subscription(instance: Instance, mail_token: str) -> Target | None:
    with instance.database.read() as db:
        return next(iter(targets.find_targets(db, mail_token=mail_token)), None)


def confirm(instance: Instance, mail_token: str) -> None:
    if (target := subscription(instance, mail_token)) is None:
        raise NotFoundError("This link is no longer valid", "add the address to the list again")
    with instance.database.write() as db:
        targets.change_target(db, target.id, {"confirmed": True})


def unsubscribe(instance: Instance, mail_token: str) -> None:
    if target := subscription(instance, mail_token):
        remove_target(instance, target.list_id, target.id)


def _add_email(instance: Instance, list_id: str, email: str) -> Target:
    if len(email) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(email):
        raise BibscoutError("That is not one e-mail address", "write it like you@example.org")
    new = _new_target(list_id, email, "")
    target = _store(instance, new)
    if target.confirmed or (target != new and now() < target.created_at + _RESEND_AFTER):
        return target
    # It has no text of the owner's, who may have typed a stranger's address.
    request = Digest(
        "Confirm your address",
        [],
        "Someone asked bibscout to send paper recommendations to this address. If that was not "
        "you, ignore this message, and none will be sent.",
        {"Confirm": Links(instance.settings.public_url or "").subscription(target.mail_token)},
    )
    try:
        messages.send(instance, target, request)
    except BibscoutError:
        if target == new:
            remove_target(instance, list_id, target.id)
        raise
    with instance.database.write() as db:
        targets.change_target(db, target.id, {"created_at": now()})
    return target


def _new_target(list_id: str, name: str, sealed_address: str) -> Target:
    return Target(
        id=secrets.token_hex(6),
        list_id=list_id,
        name=name,
        sealed_address=sealed_address,
        mail_token=secrets.token_urlsafe(24),
        confirmed=bool(sealed_address),
        created_at=now(),
        next_try_at=now(),
    )


def _store(instance: Instance, new: Target) -> Target:
    """Returns the new target, or the list's earlier one with the same address."""

    def address_of(target: Target) -> str | None:
        return messages.unseal(instance, target) if target.sealed_address else target.name.lower()

    with instance.database.write() as db:
        if lists.get_list(db, new.list_id) is None:
            raise NotFoundError("That list has been deleted", "choose another")
        stored = targets.find_targets(db, list_id=new.list_id)
        if same := [target for target in stored if address_of(target) == address_of(new)]:
            return same[0]
        if len(stored) >= _MAX_TARGETS:
            raise QuotaError(f"A list can be sent to {_MAX_TARGETS} addresses", "remove one first")
        targets.add_target(db, new)
    return new
