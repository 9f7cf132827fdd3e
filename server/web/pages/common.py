"""What the pages share: their blueprint, its guard, paging, and links for other devices."""

from datetime import datetime, timedelta
from ipaddress import IPv4Address, IPv4Network
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import ifaddr
import segno
from apiflask import APIBlueprint
from flask import current_app, g, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from seeds.download import is_loopback
from server.cache import EPOCH
from server.services.links import Links
from server.services.paging import PER_PAGE, Page, Paging
from server.web import access
from server.web.context import instance, links

blueprint = APIBlueprint("pages", __name__, enable_openapi=False)

OWNED = "/libraries/<library_id>"
LIST = f"{OWNED}/lists/<list_id>"
SIMILAR_PER_PAGE = 10


@blueprint.before_request
def _load_owned_library() -> None:
    """Check ownership, and pass the view the library in place of its id."""
    if request.view_args and "library_id" in request.view_args:
        request.view_args["library"] = access.owned_library(request.view_args.pop("library_id"))


@blueprint.app_url_defaults
def _add_library_id(endpoint: str, values: dict[str, Any]) -> None:
    if "library" in g and current_app.url_map.is_endpoint_expecting(endpoint, "library_id"):
        values.setdefault("library_id", g.library.id)


@blueprint.app_template_global()
def this_page(**changes: Any) -> str:
    """The current address, with some of its query changed. None removes a value."""
    query = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{request.script_root}{quote(request.path)}?{urlencode(query)}".rstrip("?")


def paging(size: int = PER_PAGE) -> Paging:
    return Paging(max(request.args.get("page", 1, type=int), 1), size)


@blueprint.app_template_filter()
def in_query(moment: datetime) -> str:
    return str((moment - EPOCH) // timedelta.resolution)


def from_query(name: str) -> datetime | None:
    """Read a time in microseconds from the query. Links carry it to keep a list in order."""
    try:
        return EPOCH + timedelta(microseconds=int(request.args[name]))
    except (KeyError, ValueError, OverflowError):
        return None


def to_last_page(page: Page) -> Response | None:
    """A redirect to the last page if this one is past the end, or else None."""
    if page.cards or not page.start:
        return None
    return redirect(this_page(page=page.pages, before=None))


def see(endpoint: str, **values: Any) -> Response:
    return redirect(url_for(endpoint, **values), 303)


def way_back() -> str:
    """The page that the form names in `back`, if it is one of ours."""
    back, home = request.form.get("back", ""), url_for(".library")
    is_ours = back.startswith((home, f"{request.script_root}/shared/"))
    return back if is_ours and back.isprintable() else home


_EVERY_ADDRESS = {"0.0.0.0", "::"}
# Home and office networks come before the ranges that Docker and VPNs usually take.
_PREFERRED = (IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"))


@blueprint.app_template_global()
def network_links() -> Links | None:
    """Links that work beyond this computer, or None if there are none."""
    settings, asked = instance().settings, urlsplit(request.root_url)
    host = asked.hostname or ""
    if not is_loopback(host) and host not in _EVERY_ADDRESS:
        return links()
    if settings.public_url or settings.host != "0.0.0.0" or not (address := _own_address()):
        return None
    return Links(f"{asked.scheme}://{address}:{asked.port or 80}")


def _own_address() -> IPv4Address | None:
    adapters = ifaddr.get_adapters()
    found = (IPv4Address(ip.ip) for adapter in adapters for ip in adapter.ips if ip.is_IPv4)
    usable = [address for address in found if not (address.is_loopback or address.is_link_local)]
    return min(usable, key=lambda own: [own not in net for net in _PREFERRED], default=None)


@blueprint.app_template_filter()
def qr_code(url: str) -> Markup:
    """Inline, so that the link is in no other address. Some cameras need dark on light."""
    code = segno.make_qr(url)
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))
