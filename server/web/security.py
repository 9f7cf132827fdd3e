"""What is checked before a view runs: the host name, the rate, the invite code and the operator.

A proxy that adds no header makes its visitors look exactly like someone at this computer. So only a
secret can allow a request to name an address for the server to contact: a token that the commands
print, which takes access to the data folder.
"""

import hmac
import ipaddress
import math
import time
from collections.abc import Callable, Iterable
from enum import Flag, auto
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, abort, current_app, request, session
from flask_limiter import ApplicationLimit, Limiter, RequestLimit
from limits import RateLimitItemPerHour
from werkzeug.exceptions import TooManyRequests
from werkzeug.middleware.proxy_fix import ProxyFix

from seeds.download import is_loopback
from server.errors import QuotaError
from server.services.tokens import is_operator_token
from server.settings import Settings
from server.web import access
from server.web.context import instance

View = TypeVar("View", bound=Callable[..., Any])


class Guard(Flag):
    UNLIMITED = auto()  # cheap and polled by machines, so it is not rate-limited
    COSTLY = auto()  # its POST or PUT counts as an upload
    TAKES_FILES = auto()  # costly, and may be as large as the upload limit
    CREATES_LIBRARY = auto()  # costly, and needs the invite code


def guard(guards: Guard) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.__dict__["guards"] = guards  # functools.wraps carries it through other decorators
        return view

    return mark


def current_guards() -> Guard:
    """The guards of the view that the request is for. Only UNLIMITED applies to reading."""
    if request.endpoint == "static":
        return Guard.UNLIMITED
    guards = getattr(current_app.view_functions.get(request.endpoint or ""), "guards", Guard(0))
    return guards if request.method in {"POST", "PUT"} else guards & Guard.UNLIMITED


IS_TRUSTED = "bibscout.is_trusted"

_ASKED_HOST = "bibscout.asked_host"
_FORWARDING = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_", "HTTP_X_REAL_IP", "HTTP_VIA")


def check_hosts(app: Flask, settings: Settings) -> None:
    wrapped: WSGIApplication = _HostMiddleware(app, settings)
    if count := settings.proxies:
        # Each proxy adds to X-Forwarded-For, and only the outermost knows the scheme.
        wrapped = ProxyFix(wrapped, x_for=count, x_proto=1)
    app.wsgi_app = wrapped  # type: ignore[method-assign,assignment]

    @app.before_request
    def refuse_other_names() -> None:
        if not request.environ[IS_TRUSTED]:
            abort(
                400,
                "bibscout does not answer to this name; its operator can add it to "
                "BIBSCOUT_TRUSTED_HOSTS, or set BIBSCOUT_PUBLIC_URL.",
            )


def looks_local() -> bool:
    """Whether the request comes from loopback, with no sign of a proxy. It is not proof."""
    settings = instance().settings
    is_shared = settings.public_url or settings.proxies or settings.database_url
    hosts = (request.remote_addr or "", request.environ[_ASKED_HOST])
    forwarded = any(name.startswith(_FORWARDING) for name in request.environ)
    # No browser speaks HTTP/1.0, but it has long been nginx's default towards a server.
    is_proxied = forwarded or request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    return not is_shared and not is_proxied and all(map(is_loopback, hosts))


def client_address() -> str:
    """The client's address for rate limits. IPv6 counts by /64, which is one subscriber."""
    try:
        address = ipaddress.ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"  # as behind a Unix socket; the limiter would skip an empty key
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))
    return str(address)


class _HostMiddleware:
    """Checks the host name, then rewrites the request as if it came to the public URL."""

    def __init__(self, app: Flask, settings: Settings) -> None:
        self._app, self._routes = app.wsgi_app, app.url_map
        self._public = urlsplit(settings.public_url) if settings.public_url else None
        self._names = {"localhost", settings.host.lower(), *settings.trusted_hosts}
        self._names.add((self._public and self._public.hostname) or "localhost")

    @cached_property
    def _first_segments(self) -> set[str]:
        return {rule.rule.split("/")[1] for rule in self._routes.iter_rules()}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ[_ASKED_HOST] = _host_name(environ.get("HTTP_HOST", "localhost"))
        # DNS rebinding needs a host name, so IP addresses are always accepted.
        environ[IS_TRUSTED] = host in self._names or _is_ip_address(host)
        if public := self._public:
            path = environ.get("SCRIPT_NAME", "") + environ.get("PATH_INFO", "")
            # A proxy may have stripped the URL's path, and a route may start with the same word.
            rest = f"{path}/".removeprefix(f"{public.path}/")
            if rest != f"{path}/" and rest.partition("/")[0] in self._first_segments:
                path = path.removeprefix(public.path)
            environ.update(HTTP_HOST=public.netloc, SCRIPT_NAME=public.path, PATH_INFO=path or "/")
            environ["wsgi.url_scheme"] = public.scheme
        return self._app(environ, start_response)


def _host_name(host_header: str) -> str:
    name, _, port = host_header.rpartition(":")
    return (name if port.isdigit() and name else host_header).strip("[]").lower()


def _is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def is_operator() -> bool:
    """Whether the request looks local and has a token from `bibscout open` or `bibscout serve`."""
    if request.blueprint == "api":
        tokens = [request.authorization.token or ""] if request.authorization else []
    else:
        tokens = access.held_tokens()
    return looks_local() and any(is_operator_token(instance(), token) for token in tokens)


def is_local_user() -> bool:
    """Whether this is probably the user of a service that only this computer can reach."""
    return looks_local() and is_loopback(instance().settings.host)


def may_manage_sources() -> bool:
    """Those with a known name, whose hosts are fixed. Addresses and files need `is_operator`."""
    return is_local_user() or is_operator()


def require_source_manager() -> None:
    if not may_manage_sources():
        abort(403, "Only the operator can manage the sources, with “bibscout sources”.")


_INVITED = "invited"


def is_invited() -> bool:
    """Whether this browser may make libraries."""
    code = instance().settings.invite_code
    return code is None or session.get(_INVITED) == _digest(code.get_secret_value())


def accept_invite(given: str) -> bool:
    if is_right := _is_invite_code(given):
        session[_INVITED] = _digest(given.strip())
    return is_right


def require_invite() -> None:
    """Runs before each request."""
    if Guard.CREATES_LIBRARY not in current_guards():
        return
    is_api = request.blueprint == "api"
    # These routes need no token, and any web page can have a browser post a form to them.
    if is_api and request.origin and request.origin != request.host_url.rstrip("/"):
        abort(403, "Another site cannot make a library here; use bibscout's own start page.")
    if is_api and not _is_invite_code(request.form.get("invite", "")):
        abort(403, "This instance needs an invite code; send it as the form field “invite”.")
    if not is_api and not is_invited():
        abort(403, "This instance needs an invite code; enter it on the start page.")


def _is_invite_code(given: str) -> bool:
    code = instance().settings.invite_code
    return code is None or hmac.compare_digest(
        _digest(given.strip()), _digest(code.get_secret_value())
    )


def _digest(code: str) -> str:
    """Stored in the cookie, which its holder can read. A new code ends the old invitations."""
    message = f"invite {code}".encode(errors="replace")
    return hmac.new(instance().secret_key.encode(), message, "sha256").hexdigest()[:32]


LARGEST_FORM = 1 << 20

_UPLOAD_OVERHEAD = 64 * 1024
_UPLOADS = Guard.COSTLY | Guard.TAKES_FILES | Guard.CREATES_LIBRARY


def limit_requests(app: Flask, settings: Settings) -> None:
    def is_waived(setting: str) -> bool:
        """The default limits do not apply to someone who runs bibscout on their own laptop."""
        return setting not in settings.model_fields_set and is_local_user()

    requests = ApplicationLimit(
        f"{settings.requests_per_minute}/minute",
        exempt_when=lambda: Guard.UNLIMITED in current_guards() or is_waived("requests_per_minute"),
        on_breach=lambda limit: _refuse(limit, "requests a minute"),
    )
    uploads = ApplicationLimit(
        f"{settings.uploads_per_hour}/hour",
        # By library too, so that colleagues behind one address do not use up each other's.
        scope=lambda _: f"uploads {_library_id()}",
        exempt_when=lambda: not current_guards() & _UPLOADS or is_waived("uploads_per_hour"),
        on_breach=lambda limit: _refuse(limit, "uploads an hour"),
    )
    limiter = Limiter(
        client_address, app=app, application_limits=[requests, uploads], storage_uri="memory://"
    )

    def count(ids: int) -> None:
        limit = RateLimitItemPerHour(settings.look_ups_per_hour)
        if is_waived("look_ups_per_hour"):
            return
        if not limiter.limiter.test(limit, "look-ups", client_address(), cost=ids):
            raise QuotaError(
                f"Your address would pass the limit of {limit.amount:,} look-ups an hour",
                "paste fewer links, give a bibliography, or try again later",
            )
        limiter.limiter.hit(limit, "look-ups", client_address(), cost=ids)

    app.extensions["count_look_ups"] = count

    @app.before_request
    def allow_large_uploads() -> None:
        if Guard.TAKES_FILES in current_guards():
            if _library_id() and request.blueprint != "api":
                access.owned_library(_library_id())  # before the CSRF check reads the upload
            # Also as a form field, since a library can be pasted.
            largest = (settings.max_upload_mib << 20) + _UPLOAD_OVERHEAD
            request.max_content_length = request.max_form_memory_size = largest


def count_look_ups(ids: int) -> None:
    """Count ids that outside services are about to be asked, and raise past the hourly limit."""
    current_app.extensions["count_look_ups"](ids)


def _library_id() -> str:
    return str((request.view_args or {}).get("library_id", ""))


def _refuse(breached: RequestLimit, what: str) -> None:
    seconds = max(math.ceil(breached.window.reset_time - time.time()), 1)
    wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{seconds} seconds"
    raise TooManyRequests(
        f"Your address is past the limit of {breached.limit.amount:,} {what}; try again in {wait}.",
        retry_after=seconds,
    )


_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def safety_headers(path: str) -> list[tuple[str, str]]:
    # An address with a token in it must not be sent as a referrer, even to this server, nor
    # be listed by a search engine that finds it on someone's page.
    has_token = path.startswith(("/open/", "/feeds/", "/mail/", "/shared/"))
    return [
        ("Content-Security-Policy", _POLICY),
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "no-referrer" if has_token else "same-origin"),
        *([("X-Robots-Tag", "noindex")] if has_token else []),
    ]
