"""Who gets a list by mail or chat. The routes call a recipient a target."""

from apiflask import Schema
from apiflask.fields import Boolean, DateTime, Integer, List, Nested, String

from server.services import lists, recipients
from server.store.libraries import StoredLibrary
from server.store.recipients import Recipient
from server.web.api.common import Json, blueprint, owner_route
from server.web.api.requests import about
from server.web.context import instance
from server.web.security import Guard, guard, is_operator

_TARGETS = "/lists/<list_id>/targets"


class RecipientChoices(Schema):
    address = String(
        load_default="", metadata=about("An e-mail address or, from the operator, an Apprise one.")
    )
    label = String(load_default="")
    name_library = Boolean(metadata=about("Let reasons name the library's entries and authors."))


class RecipientStatus(Schema):
    id = String()
    name = String(metadata=about("The e-mail address, or the kind of service."))
    label = String(metadata=about("Tells it from the list's other recipients."))
    confirmed = Boolean()
    name_library = Boolean()
    last_sent_at = DateTime(allow_none=True)
    failures = Integer(metadata=about("How many tries in a row have failed."))
    problem = String()
    next_try_at = DateTime(metadata=about("Nothing is sent before this time."))


class StoredRecipient(RecipientStatus):
    """Of an address that names several recipients, the first."""


class Recipients(Schema):
    items = List(Nested(RecipientStatus))


@owner_route("GET", _TARGETS)
@blueprint.output(Recipients)
def get_recipients(library: StoredLibrary, list_id: str) -> Json:
    """Who gets a list by mail or chat"""
    lists.get_list(instance(), library.id, list_id)
    return {"items": recipients.recipients_of(instance(), list_id)}


@owner_route("POST", _TARGETS)
@guard(Guard.COSTLY)
@blueprint.input(RecipientChoices, arg_name="choices")
@blueprint.output(StoredRecipient, status_code=201)
def add_recipients(library: StoredLibrary, list_id: str, choices: Json) -> Recipient:
    """Send a list's new editions to an address"""
    lists.get_list(instance(), library.id, list_id)
    return recipients.add_recipients(instance(), list_id, is_operator=is_operator(), **choices)[0]


@owner_route("PATCH", f"{_TARGETS}/<target_id>")
@guard(Guard.COSTLY)
@blueprint.input(RecipientChoices, arg_name="choices")
@blueprint.output(StoredRecipient)
def change_recipient(
    library: StoredLibrary, list_id: str, target_id: str, choices: Json
) -> Recipient:
    """Change the fields that are given. Editions that wait go to a new address"""
    recipient = _recipient(library, list_id, target_id)
    return recipients.change_recipient(instance(), recipient, is_operator=is_operator(), **choices)


@owner_route("POST", f"{_TARGETS}/<target_id>/test")
@guard(Guard.COSTLY)
@blueprint.output({}, status_code=204)
def send_test(library: StoredLibrary, list_id: str, target_id: str) -> str:
    """Send a test message now"""
    recipients.send_test(instance(), _recipient(library, list_id, target_id))
    return ""


@owner_route("DELETE", f"{_TARGETS}/<target_id>")
@blueprint.output({}, status_code=204)
def remove_recipient(library: StoredLibrary, list_id: str, target_id: str) -> str:
    """Stop sending to an address"""
    lists.get_list(instance(), library.id, list_id)
    recipients.remove_recipient(instance(), list_id, target_id)
    return ""


def _recipient(library: StoredLibrary, list_id: str, recipient_id: str) -> Recipient:
    lists.get_list(instance(), library.id, list_id)
    return recipients.get_recipient(instance(), list_id, recipient_id)
