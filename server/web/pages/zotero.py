"""Connecting a library to a Zotero account."""

import secrets
from http import HTTPStatus

from apiflask import APIBlueprint
from flask import abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from server.store.libraries import StoredLibrary
from server.store.zotero import Account
from server.web import access
from server.web.context import instance
from server.web.security import Guard, guard
from server.zotero import accounts
from server.zotero.accounts import key_from_form, seal_for_form
from server.zotero.items import ZoteroError
from server.zotero.sync import OWN_COLLECTION

blueprint = APIBlueprint("zotero", __name__, enable_openapi=False)

_TICKET = "zotero"
_RELOAD_SECONDS = "2"


@blueprint.before_app_request
def resume_setup() -> ResponseReturnValue | None:
    """Whoever left the waiting page comes to their new library from the start page."""
    if request.endpoint != "pages.home" or _TICKET not in session:
        return None
    pending = accounts.account_of_ticket(instance(), session[_TICKET])
    return redirect(url_for("zotero.start"), 303) if pending and pending.library_id else None


@blueprint.route("/zotero", methods=["GET", "POST"])
@guard(Guard.CREATES_LIBRARY)
def start() -> ResponseReturnValue:
    """Until the first sync has made a library, the browser holds a ticket to it."""
    pending = accounts.account_of_ticket(instance(), session.get(_TICKET, ""))
    if pending and pending.library_id and request.method == "POST":
        return redirect(url_for(".start"), 303)  # the browser may drop this reply, and its cookie
    if pending and (owned := accounts.redeem_ticket(instance(), pending)):
        access.remember(*owned)
        del session[_TICKET]
        flash(owned[0].id, "welcome")
        return redirect(url_for(".account", library_id=owned[0].id), 303)
    # The form's page makes it, so that both requests of a double click have the same.
    ticket = session.setdefault(_TICKET, secrets.token_urlsafe())
    session.permanent = True  # the browser may be closed during a long first sync
    if request.method != "POST":
        return _page(None, pending)
    try:
        if request.form.get("action") == "key":
            key, zone = request.form.get("key", ""), request.form.get("zone", "")
            accounts.connect_new(instance(), key, ticket, zone)
        else:
            _act(pending)
    except ZoteroError as error:
        return _page(None, pending, str(error))
    return redirect(url_for(".start"), 303)


@blueprint.route("/libraries/<library_id>/zotero", methods=["GET", "POST"])
@guard(Guard.COSTLY)
def account(library_id: str) -> ResponseReturnValue:
    library = access.owned_library(library_id)
    known = accounts.last_account_of(instance(), library.id)
    if request.method != "POST":
        return _page(library, known)
    form, key = request.form, request.form.get("key", "")
    try:
        if form.get("action") != "key":
            _act(known)
        elif "sealed_key" in form:
            key = key_from_form(instance(), form["sealed_key"])
            accounts.connect(instance(), library.id, key, form.get("library", ""))
        else:
            accounts.connect(instance(), library.id, key)
    except accounts.ConfirmationNeededError as question:
        page = render_template(
            "zotero/confirm.html",
            library=library,
            question=question,
            sealed_key=seal_for_form(instance(), key) if key else "",
        )
        return page, {"Cache-Control": "no-store"}
    except ZoteroError as error:
        return _page(library, known, str(error))
    waiting = 1 if form["action"] in ("key", "sync", "send") else None
    return redirect(url_for(".account", library_id=library.id, waiting=waiting), 303)


def _act(known: Account | None) -> None:
    form = request.form
    if known is None or (known.disconnected_at and form.get("action") != "collections"):
        raise ZoteroError("Zotero is not connected any more", "enter a key to connect it")
    match form.get("action"):
        case "library":
            accounts.choose_library(
                instance(), known, form.get("library", ""), is_confirmed="confirm" in form
            )
        case "collections":
            accounts.choose_collections(instance(), known, form.getlist("collection"))
            flash("Your choice of collections is saved.")
        case "send":
            accounts.start_writing_back(instance(), known, form.get("collection", ""))
        case "stop-sending":
            accounts.stop_writing_back(instance(), known)
            flash("Saved papers no longer go to Zotero.")
        case "sync":
            accounts.sync_soon(instance(), known)
        case "remove":
            accounts.disconnect(instance(), known)
            flash("Zotero is disconnected, and bibscout keeps no key to it.")
        case _:
            abort(400, "The form asks for nothing that this page does; reload it and try again.")


def _page(
    library: StoredLibrary | None, known: Account | None, error: str = ""
) -> ResponseReturnValue:
    connected = known if known and not known.disconnected_at else None
    is_busy = bool(
        connected
        and connected.prefix
        and (connected.run_id or connected.next_due_at <= instance().now())
    )
    # A routine sync must not reload a form that is being filled in.
    is_awaited = bool(known and (known.synced_at is None or "waiting" in request.args))
    reloads = is_busy and is_awaited and not error
    page = render_template(
        "zotero/account.html",
        library=library,
        account=connected,
        removed=None if connected else known,
        owner_url=access.owner_url(library) if library else "",
        error=error,
        is_busy=is_busy,
        reloads=reloads,
        own_collection=OWN_COLLECTION,
    )
    status = HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK
    return page, status, {"Refresh": _RELOAD_SECONDS} if reloads else {}
