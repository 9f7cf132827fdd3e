"""The Follow menu: a list's feed address, its recipients, and read-only links."""

from flask import flash, g, render_template, request
from flask.typing import ResponseReturnValue

from recommender.errors import BibscoutError
from server.services import lists, recipients, shares
from server.services.interests import LONGEST_NAME
from server.store.libraries import StoredLibrary
from server.store.recipients import Recipient
from server.web.context import instance, links
from server.web.errors import status_of
from server.web.pages.common import LIST, OWNED, blueprint, network_links, see
from server.web.security import Guard, guard, is_operator, looks_local

_READING_LIST = f"{OWNED}/reading-list"
_RECIPIENTS = f"{LIST}/recipients"


@blueprint.post(f"{LIST}/feed-token")
def replace_feed_token(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    lists.replace_feed_token(instance(), library.id, list_id)
    flash("The feed has a new address, and the old one is dead. Subscribe again in your reader.")
    return _to_menu(list_id)


@blueprint.app_template_global()
def recipients_of(list_id: str) -> list[Recipient]:
    return recipients.recipients_of(instance(), list_id)


@blueprint.app_template_global()
def address_rights() -> dict[str, bool]:
    """What decides which addresses the visitor may add."""
    return {
        "is_operator": is_operator(),
        "is_local": looks_local(),
        "has_mail": bool(instance().settings.mail_url),
    }


@blueprint.get(_RECIPIENTS)
@blueprint.get(f"{_RECIPIENTS}/<recipient_id>")
def recipient(
    library: StoredLibrary, list_id: str, recipient_id: str | None = None, problem: str = ""
) -> str:
    """Without an id, the form for a new one."""
    shown = lists.get_list(instance(), library.id, list_id)
    found = recipients.get_recipient(instance(), list_id, recipient_id) if recipient_id else None
    return render_template(
        "recipient.html",
        shown=shown,
        recipient=found,
        waiting=found and recipients.count_waiting(instance(), found),
        problem=problem,
    )


@blueprint.post(_RECIPIENTS)
@guard(Guard.COSTLY)
def add_recipient(library: StoredLibrary, list_id: str) -> ResponseReturnValue:
    lists.get_list(instance(), library.id, list_id)
    try:
        added, *_ = recipients.add_recipients(
            instance(),
            list_id,
            request.form.get("address", ""),
            is_operator=is_operator(),
            label=request.form.get("label", ""),
            name_library="name_library" in request.form,
        )
    except BibscoutError as error:
        return recipient(library, list_id, problem=str(error)), status_of(error)
    return _to_menu_after_saving(added)


@blueprint.post(f"{_RECIPIENTS}/<recipient_id>")
@guard(Guard.COSTLY)
def change_recipient(
    library: StoredLibrary, list_id: str, recipient_id: str
) -> ResponseReturnValue:
    found = _own_recipient(library, list_id, recipient_id)
    try:
        changed = recipients.change_recipient(
            instance(),
            found,
            is_operator=is_operator(),
            address=request.form.get("address", ""),
            label=request.form.get("label", ""),
            name_library="name_library" in request.form,
        )
    except BibscoutError as error:
        return recipient(library, list_id, recipient_id, str(error)), status_of(error)
    return _to_menu_after_saving(changed)


@blueprint.post(f"{_RECIPIENTS}/<recipient_id>/test")
@guard(Guard.COSTLY)
def send_test(library: StoredLibrary, list_id: str, recipient_id: str) -> ResponseReturnValue:
    found = _own_recipient(library, list_id, recipient_id)
    try:
        recipients.send_test(instance(), found)
    except BibscoutError as error:
        flash(f"The test was not sent. {error}", "error")
        return see(".recipient", list_id=list_id, recipient_id=recipient_id)
    flash(f"The test was sent to {found.label}.")
    return see(".library", list_id=list_id)


@blueprint.post(f"{_RECIPIENTS}/<recipient_id>/delete")
def remove_recipient(
    library: StoredLibrary, list_id: str, recipient_id: str
) -> ResponseReturnValue:
    lists.get_list(instance(), library.id, list_id)
    recipients.remove_recipient(instance(), list_id, recipient_id)
    flash("This list is no longer sent there.")
    return see(".library", list_id=list_id)


def _own_recipient(library: StoredLibrary, list_id: str, recipient_id: str) -> Recipient:
    lists.get_list(instance(), library.id, list_id)
    return recipients.get_recipient(instance(), list_id, recipient_id)


def _to_menu_after_saving(saved: Recipient) -> ResponseReturnValue:
    if saved.confirmed:
        flash(f"New papers will go to {saved.label}. “Send a test” shows whether that works.")
    else:
        flash(f"Open the link that was sent to {saved.name} to confirm the address.")
    return _to_menu(saved.list_id)


@blueprint.app_template_global()
def share_state(list_id: str | None) -> dict[str, object]:
    share, reachable = shares.get_share(instance(), g.library.id, list_id), network_links()
    return {
        "share": share,
        "url": share and (reachable or links()).shared(share.share_token),
        "is_reachable": bool(reachable),
        "default_title": shares.default_title(list_id),
        "max_title_length": LONGEST_NAME,
    }


@blueprint.post(f"{LIST}/share")
@blueprint.post(f"{_READING_LIST}/share")
def share(library: StoredLibrary, list_id: str | None = None) -> ResponseReturnValue:
    shares.set_share(
        instance(),
        library.id,
        list_id,
        title=request.form.get("title", ""),
        show_private="show_private" in request.form,
        share_id=request.form.get("share", ""),
    )
    return _to_menu(list_id, "share")


@blueprint.post(f"{LIST}/share/delete")
@blueprint.post(f"{_READING_LIST}/share/delete")
def revoke_share(library: StoredLibrary, list_id: str | None = None) -> ResponseReturnValue:
    shares.revoke_share(instance(), library.id, list_id)
    flash("The shared link and its feed no longer work.")
    return see(".library" if list_id else ".reading_list", list_id=list_id)


def _to_menu(list_id: str | None, anchor: str | None = None) -> ResponseReturnValue:
    flash("follow", "open")
    return see(".library" if list_id else ".reading_list", list_id=list_id, _anchor=anchor)
