"""How often a client may ask, and how much it may send. Each process counts for itself."""

import math
import time

from flask import Flask, request
from flask_limiter import ApplicationLimit, Limiter, RequestLimit
from werkzeug.exceptions import TooManyRequests

from server.settings import Settings
from server.web.security import access
from server.web.security.guards import Guard, current_guards
from server.web.security.hosts import client_address
from server.web.security.operator import is_local_user

LARGEST_FORM = 1 << 20

_UPLOAD_OVERHEAD = 64 * 1024
_UPLOADS = Guard.COSTLY | Guard.TAKES_FILES | Guard.CREATES_LIBRARY


def register(app: Flask, settings: Settings) -> None:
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
    Limiter(
        client_address, app=app, application_limits=[requests, uploads], storage_uri="memory://"
    )

    @app.before_request
    def allow_large_uploads() -> None:
        if Guard.TAKES_FILES in current_guards():
            if _library_id() and request.blueprint != "api":
                access.owned_library(_library_id())  # before the CSRF check reads the upload
            # Also as a form field, since a library can be pasted.
            largest = (settings.max_upload_mib << 20) + _UPLOAD_OVERHEAD
            request.max_content_length = request.max_form_memory_size = largest


def _library_id() -> str:
    return str((request.view_args or {}).get("library_id", ""))


def _refuse(breached: RequestLimit, what: str) -> None:
    seconds = max(math.ceil(breached.window.reset_time - time.time()), 1)
    wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{seconds} seconds"
    raise TooManyRequests(
        f"Your address is past the limit of {breached.limit.amount:,} {what}; try again in {wait}.",
        retry_after=seconds,
    )
