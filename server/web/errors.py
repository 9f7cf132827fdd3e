"""Failures as HTTP replies: one JSON shape under /api, and a page elsewhere."""

from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from apiflask import APIFlask, HTTPError
from flask import current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.datastructures import Headers
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from recommender.errors import BibscoutError, TooLargeError, UnknownInterestError
from server.errors import BusyError, ForbiddenError, NotFoundError, QuotaError, StorageError
from server.services.look_ups import WhichPersonError
from server.services.versions import UnconfirmedError
from server.web.context import instance
from server.web.security import LARGEST_FORM

Reply = tuple[str | dict[str, Any], int, dict[str, str]]

_STATUSES: dict[type[BibscoutError], int] = {
    TooLargeError: 413,
    ForbiddenError: 403,
    NotFoundError: 404,
    UnknownInterestError: 404,
    UnconfirmedError: 409,
    WhichPersonError: 409,
    QuotaError: 429,
    StorageError: 503,
    BusyError: 503,
}
_CODES = {400: "bad_request", 401: "unauthorized", 404: "not_found", 413: "too_large"}


def register(app: APIFlask) -> None:
    app.error_processor(_refused_by_api)  # which the check of tokens calls by itself
    app.register_error_handler(BibscoutError, _expected)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(MethodNotAllowed, _wrong_method)
    app.register_error_handler(HTTPError, _refused_by_api)


def status_of(error: BibscoutError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def _expected(error: BibscoutError) -> Reply:
    return _reply(status_of(error), str(error))


def _refused(error: HTTPException) -> Reply:
    message = error.description or error.name
    if isinstance(error, RequestEntityTooLarge) and request.max_content_length == LARGEST_FORM:
        message = f"This request is larger than {LARGEST_FORM >> 20} MiB; send less."
    elif isinstance(error, RequestEntityTooLarge):
        message = (
            f"The upload is larger than the limit of {instance().settings.max_upload_mib} MiB; "
            "export one collection, or export without notes and files."
        )
    elif isinstance(error, CSRFError):
        message = "This form has expired, or cookies are blocked; reload the page and try again."
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    return _reply(error.code or 500, message, headers)


def _wrong_method(error: MethodNotAllowed) -> ResponseReturnValue:
    """Redirect a GET of a form's POST-only address to the nearest page above it."""
    if request.method != "GET" or request.path.startswith("/api/"):
        return _refused(error)
    routes, path = current_app.url_map.bind(request.host), request.path
    while path and not routes.test(path, "GET"):
        path = path.rpartition("/")[0]
    return redirect(request.script_root + quote(path or "/"), 303)


def _refused_by_api(error: HTTPError) -> Reply:
    message = str(error.message)
    if error.status_code == HTTPStatus.UNAUTHORIZED:
        message = "The token is missing or wrong; send “Authorization: Bearer TOKEN”."
    elif isinstance(error.detail, dict) and error.detail:
        message = " ".join(
            line for messages in error.detail.values() for line in _problems(messages)
        )
    return _reply(error.status_code, message, dict(Headers(error.headers)))


def _problems(detail: Any, field: str = "") -> Iterator[str]:
    """Marshmallow's nested messages, each after the name of its field."""
    if not isinstance(detail, dict):
        yield f"{field or 'The body'}: {' '.join(map(str, detail))}"
        return
    for name, inner in detail.items():
        yield from _problems(inner, field or ("" if name == "_schema" else str(name)))


def _reply(status: int, message: str, headers: Mapping[str, str] | None = None) -> Reply:
    if request.path.startswith("/api/") or request.accept_mimetypes.best == "application/json":
        code = _CODES.get(status) or HTTPStatus(status).name.lower()
        return {"error": {"code": code, "message": message}}, status, dict(headers or {})
    return (
        render_template("error.html", message=message, status=status),
        status,
        dict(headers or {}),
    )
