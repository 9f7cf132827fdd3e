"""The e-mail and chat panel of a list's page."""

from flask import flash, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from server.services import lists, recipients
from server.store.libraries import StoredLibrary
from server.store.recipients import Recipient
from server.web.context import instance
from server.web.pages.common import LIST, blueprint, see
from server.web.security import Guard, guard, is_operator, looks_local


@blueprint.app_template_global()
def targets_panel(list_id: str) -> tuple[list[Recipient], bool, bool, bool]:
    """The list's targets, and whether the visitor is the operator, may be, and can get mail."""
    has_mail = bool(instance().settings.mail_url)
    return recipients.recipients_of(instance(), list_id), is_operator(), looks_local(), has_mail


@blueprint.post(f"{LIST}/targets")
@guard(Guard.COSTLY)
def add_target(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    lists.get_list(instance(), library.id, list_id)
    address = request.form.get("address", "")
    try:
        added, *_ = recipients.add_recipients(
            instance(), list_id, address, is_operator=is_operator()
        )
    except BibscoutError as error:
        flash(str(error))
    else:
        flash(
            "New editions will be sent there. “Send a test” shows whether that works."
            if added.confirmed
            else f"Open the link that was sent to {added.name} to confirm the address."
        )
    return see(".library", list_id=list_id)


@blueprint.post(f"{LIST}/targets/<target_id>/test")
@guard(Guard.COSTLY)
def send_test(library: StoredLibrary, list_id: str, target_id: str) -> ResponseReturnValue:
    lists.get_list(instance(), library.id, list_id)
    try:
        recipients.send_test(instance(), recipients.get_recipient(instance(), list_id, target_id))
    except BibscoutError as error:
        flash(f"The test was not sent. {error}")
    else:
        flash("The test was sent.")
    return see(".library", list_id=list_id)


@blueprint.post(f"{LIST}/targets/<target_id>/delete")
def remove_target(library: StoredLibrary, list_id: str, target_id: str) -> ResponseReturnValue:
    lists.get_list(instance(), library.id, list_id)
    recipients.remove_recipient(instance(), list_id, target_id)
    flash("This list is no longer sent there.")
    return see(".library", list_id=list_id)
