"""Trusted host names, the public URL, and the client's address."""

import ipaddress
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, abort, request
from werkzeug.middleware.proxy_fix import ProxyFix

from seeds.download import is_loopback
from server.settings import Settings
from server.web.context import instance

IS_TRUSTED = "bibscout.is_trusted"

_ASKED_HOST = "bibscout.asked_host"
_FORWARDING = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_", "HTTP_X_REAL_IP", "HTTP_VIA")


def register(app: Flask, settings: Settings) -> None:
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
