"""The WSGI application."""

import mimetypes
from datetime import timedelta
from typing import Any

from apiflask import APIFlask
from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface
from flask_wtf import CSRFProtect

from server.instance import Instance
from server.web import api, errors, filters, pages, security
from server.web.context import INSTANCE
from server.web.pages import plugin, public, shared, sources, subscriptions, zotero


class _Cookie(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


class _App(APIFlask):
    session_interface = _Cookie()

    def log_exception(self, exc_info: Any) -> None:
        """Flask would log the path, which can hold a token."""
        self.logger.error("Exception on %s %s", request.method, request.url_rule, exc_info=exc_info)


def create_app(instance: Instance) -> APIFlask:
    mimetypes.add_type("text/javascript", ".js")  # Windows's registry may say text/plain
    # The docs page would load scripts from another host.
    app = _App(
        __name__, title="bibscout", version="1", spec_path="/api/v1/openapi.json", docs_path=None
    )
    app.extensions[INSTANCE] = instance
    app.config.update(
        SECRET_KEY=instance.secret_key,
        MAX_CONTENT_LENGTH=security.LARGEST_FORM,
        MAX_FORM_MEMORY_SIZE=security.LARGEST_FORM,
        # Cookies ignore ports, so "session" would collide with other programs on this machine.
        SESSION_COOKIE_NAME="bibscout",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        # A slow reply would put back the cookie of its request, without a library made since.
        SESSION_REFRESH_EACH_REQUEST=False,
        # It wants the referrer to be the public URL, which a page under another name is not.
        WTF_CSRF_SSL_STRICT=not instance.settings.trusted_hosts,
        WTF_CSRF_TIME_LIMIT=None,  # a list stays open in a tab for days
        VALIDATION_ERROR_STATUS_CODE=400,
        VALIDATION_ERROR_SCHEMA=api.replies.ErrorReply,
        HTTP_ERROR_SCHEMA=api.replies.ErrorReply,
    )
    filters.register(app)
    security.check_hosts(app, instance.settings)
    security.limit_requests(app, instance.settings)
    app.before_request(security.require_invite)
    csrf = CSRFProtect(app)
    for takes_no_cookies in (api, subscriptions):
        csrf.exempt(takes_no_cookies.blueprint)
    for module in (pages, api, public, shared, sources, subscriptions, zotero, plugin):
        app.register_blueprint(module.blueprint)
    errors.register(app)
    app.after_request(_with_headers)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.extend(security.safety_headers(request.path))
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
