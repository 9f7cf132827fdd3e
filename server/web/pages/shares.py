"""The Share panel of a list and of the reading list."""

from flask import flash, g, request
from flask.typing import ResponseReturnValue

from server.services import shares
from server.services.interests import LONGEST_NAME
from server.store.libraries import StoredLibrary
from server.web.context import instance, links
from server.web.pages.common import LIST, OWNED, blueprint, network_links, see

_READING_LIST = f"{OWNED}/reading-list"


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
    return _back(list_id, "share")


@blueprint.post(f"{LIST}/share/delete")
@blueprint.post(f"{_READING_LIST}/share/delete")
def revoke_share(library: StoredLibrary, list_id: str | None = None) -> ResponseReturnValue:
    shares.revoke_share(instance(), library.id, list_id)
    flash("The shared link and its feed no longer work.")
    return _back(list_id)


def _back(list_id: str | None, anchor: str | None = None) -> ResponseReturnValue:
    return see(".library" if list_id else ".reading_list", list_id=list_id, _anchor=anchor)
