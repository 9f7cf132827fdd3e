"""How often a client may ask, and who may make a library. Each process counts for itself."""

import hmac
import math
import time

from flask import Flask, abort, request, session
from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from server.settings import Settings
from server.web import access
from server.web.addresses import client_address, is_local_operator
from server.web.context import instance

LARGEST_FORM = 1 << 20

_UPLOAD_OVERHEAD = 64 * 1024
_FREE = {"static", "public.feed", "public.health"}  # cheap, and asked for by machines
_MAKING = {"pages.create", "zotero.start", "api.create_library", "api.create_sample_library"}
_UPLOADING = {
    *("pages.create", "pages.replace"),
    *("api.create_library", "api.replace_library", "api.put_selection"),
}
_COSTLY = {*_MAKING, *_UPLOADING, "pages.accept_invite", "zotero.account", "plugin.connect"}
_INVITED = "invited"


def register(app: Flask, settings: Settings) -> None:
    limiter = FixedWindowRateLimiter(MemoryStorage())
    requests = RateLimitItemPerMinute(settings.requests_per_minute)
    uploads = RateLimitItemPerHour(settings.uploads_per_hour)

    def count(limit: RateLimitItem, setting: str, what: str, *keys: str) -> None:
        # On a laptop the defaults would only stand in their owner's way.
        if setting not in settings.model_fields_set and is_local_operator():
            return
        if not limiter.hit(limit, client_address(), *keys):
            reset = limiter.get_window_stats(limit, client_address(), *keys).reset_time
            seconds = max(math.ceil(reset - time.time()), 1)
            wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{seconds} seconds"
            raise TooManyRequests(
                f"Your address is past the limit of {limit.amount:,} {what}; try again in {wait}.",
                retry_after=seconds,
            )

    @app.before_request
    def admit() -> None:
        if request.endpoint in _FREE:
            return
        count(requests, "requests_per_minute", "requests a minute")
        if request.endpoint in _COSTLY and request.method in {"POST", "PUT"}:
            # By library too, so that colleagues behind one address do not use up each other's.
            library_id = (request.view_args or {}).get("library_id", "")
            count(uploads, "uploads_per_hour", "uploads an hour", library_id)
            if request.endpoint == "pages.replace":
                access.owned_library(library_id)  # before the check for CSRF reads the upload
            if request.endpoint in _UPLOADING:  # also as a field, since a library can be pasted
                largest = (settings.max_upload_mib << 20) + _UPLOAD_OVERHEAD
                request.max_content_length = request.max_form_memory_size = largest
            if request.endpoint in _MAKING:
                _refuse_strangers()


def is_invited() -> bool:
    """Whether this browser may make libraries."""
    code = instance().settings.invite_code
    return code is None or session.get(_INVITED) == _proof(code.get_secret_value())


def accept_invite(given: str) -> bool:
    if is_right := _is_the_code(given):
        session[_INVITED] = _proof(given.strip())
    return is_right


def _refuse_strangers() -> None:
    is_api = request.blueprint == "api"
    # These routes need no token, and any web page can have a browser post a form to them.
    if is_api and request.origin and request.origin != request.host_url.rstrip("/"):
        abort(403, "Another site cannot make a library here; use bibscout's own start page.")
    if is_api and not _is_the_code(request.form.get("invite", "")):
        abort(403, "This instance needs an invite code; send it as the form field “invite”.")
    if not is_api and not is_invited():
        abort(403, "This instance needs an invite code; enter it on the start page.")


def _is_the_code(given: str) -> bool:
    code = instance().settings.invite_code
    return code is None or hmac.compare_digest(
        _proof(given.strip()), _proof(code.get_secret_value())
    )


def _proof(code: str) -> str:
    """A cookie can be read, and a new code should end the old invitations."""
    message = f"invite {code}".encode(errors="replace")
    return hmac.new(instance().secret_key.encode(), message, "sha256").hexdigest()[:32]
