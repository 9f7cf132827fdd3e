"""Where a list is sent by e-mail or chat."""

from apiflask import Schema
from apiflask.fields import Boolean, DateTime, Integer, List, Nested, String

from server.services.delivery import messages, targets
from server.services.lists import lists
from server.store.libraries import StoredLibrary
from server.store.targets import Target
from server.web.api.common import Json, blueprint, owner_route
from server.web.api.requests import about
from server.web.context import instance
from server.web.security import Guard, guard, is_operator

_TARGETS = "/lists/<list_id>/targets"


class NewTarget(Schema):
    address = String(
        load_default="", metadata=about("An e-mail address or, from the operator, an Apprise one.")
    )


class TargetStatus(Schema):
    id = String()
    name = String(metadata=about("The e-mail address, or the kind of service."))
    confirmed = Boolean()
    last_sent_at = DateTime(allow_none=True)
    failures = Integer(metadata=about("How many tries in a row have failed."))
    problem = String()
    next_try_at = DateTime(metadata=about("Nothing is sent before this time."))


class AddedTarget(TargetStatus):
    """The new target, or the list's earlier one with that address."""


class Targets(Schema):
    items = List(Nested(TargetStatus))


@owner_route("GET", _TARGETS)
@blueprint.output(Targets)
def get_targets(library: StoredLibrary, list_id: str) -> Json:
    """Where a list is sent by e-mail or chat"""
    lists.get_list(instance(), library.id, list_id)
    return {"items": targets.targets_of(instance(), list_id)}


@owner_route("POST", _TARGETS)
@guard(Guard.COSTLY)
@blueprint.input(NewTarget, arg_name="new")
@blueprint.output(AddedTarget, status_code=201)
def add_target(library: StoredLibrary, list_id: str, new: Json) -> Target:
    """Send a list's new editions to an address"""
    lists.get_list(instance(), library.id, list_id)
    return targets.add_target(instance(), list_id, new["address"], is_operator=is_operator())


@owner_route("POST", f"{_TARGETS}/<target_id>/test")
@guard(Guard.COSTLY)
@blueprint.output({}, status_code=204)
def send_test(library: StoredLibrary, list_id: str, target_id: str) -> str:
    """Send the latest edition now, as a test"""
    lists.get_list(instance(), library.id, list_id)
    messages.send_test(instance(), targets.get_target(instance(), list_id, target_id))
    return ""


@owner_route("DELETE", f"{_TARGETS}/<target_id>")
@blueprint.output({}, status_code=204)
def remove_target(library: StoredLibrary, list_id: str, target_id: str) -> str:
    """Stop sending to an address"""
    lists.get_list(instance(), library.id, list_id)
    targets.remove_target(instance(), list_id, target_id)
    return ""
