"""The Zotero plugin: its download, and the string that connects it."""

from apiflask import APIBlueprint
from flask import Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from server.services.libraries import overview
from server.services.tokens import issue_token
from server.web import access
from server.web.context import instance
from server.web.security import Guard, guard
from server.zotero.plugin import plugin_xpi

blueprint = APIBlueprint("plugin", __name__, enable_openapi=False)


@blueprint.get("/bibscout.xpi")
def download() -> Response:
    # Under an .xpi's own media type, Firefox would try to install it in itself.
    return Response(
        plugin_xpi(),
        content_type="application/octet-stream",
        headers={"Content-Disposition": "attachment; filename=bibscout.xpi"},
    )


@blueprint.route("/libraries/<library_id>/plugin", methods=["GET", "POST"])
@guard(Guard.COSTLY)
def connect(library_id: str) -> ResponseReturnValue:
    library = access.owned_library(library_id)
    if request.method != "POST":
        return render_template(
            "plugin.html", library=library, overview=overview(instance(), library.id)
        )
    with instance().database.write(library.id) as db:
        token = issue_token(db, library.id, instance().now())
    # In the fragment, the token reaches no log if the string is pasted into a browser.
    connection = url_for("api.get_library", library_id=library.id, _anchor=token, _external=True)
    page = render_template("plugin.html", library=library, connection=connection)
    return page, {"Cache-Control": "no-store"}
