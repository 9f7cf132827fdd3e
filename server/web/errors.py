"""Failures as HTTP replies: one JSON shape under /api, and a page elsewhere."""

from collections.abc import Mapping
from http import HTTPStatus

from apiflask import APIFlask, HTTPError
from flask import render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.datastructures import Headers
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from recommender.errors import BibscoutError, TooLargeError, UnknownInterestError
from server.errors import NotFoundError, StorageError
from server.web.context import instance

_STATUSES: dict[type[BibscoutError], int] = {
    TooLargeError: 413,
    NotFoundError: 404,
    UnknownInterestError: 404,
    StorageError: 503,
}
_CODES = {400: "bad_request", 401: "unauthorized", 404: "not_found", 413: "too_large"}


def register(app: APIFlask) -> None:
    app.register_error_handler(BibscoutError, _expected)
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(HTTPError, _refused_by_api)


def _expected(error: BibscoutError) -> ResponseReturnValue:
    return _reply(_STATUSES.get(type(error), 400), str(error))


def _refused(error: HTTPException) -> ResponseReturnValue:
    message = error.description or error.name
    if isinstance(error, RequestEntityTooLarge):
        message = (
            f"The upload is larger than the limit of {instance().settings.max_upload_mib} MiB; "
            "export one collection, or export without notes and files."
        )
    elif isinstance(error, CSRFError):
        message = "This form has expired, or cookies are blocked; reload the page and try again."
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    return _reply(error.code or 500, message, headers)


def _refused_by_api(error: HTTPError) -> ResponseReturnValue:
    message = str(error.message)
    if error.status_code == HTTPStatus.UNAUTHORIZED:
        message = "The token is missing or wrong; send “Authorization: Bearer TOKEN”."
    elif isinstance(error.detail, dict) and error.detail:
        problems = (item for place in error.detail.values() for item in place.items())
        message = " ".join(f"{name}: {' '.join(map(str, causes))}" for name, causes in problems)
    return _reply(error.status_code, message, dict(Headers(error.headers)))


def _reply(
    status: int, message: str, headers: Mapping[str, str] | None = None
) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        code = _CODES.get(status) or HTTPStatus(status).name.lower()
        return {"error": {"code": code, "message": message}}, status, dict(headers or {})
    return (
        render_template("error.html", message=message, status=status),
        status,
        dict(headers or {}),
    )
