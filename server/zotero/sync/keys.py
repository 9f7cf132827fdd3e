"""API keys at rest. The secret that opens them is not in the database."""

from cryptography.fernet import InvalidToken

from server.instance import Instance
from server.store.zotero import Account
from server.zotero.client.connection import ZoteroError
from server.zotero.client.web_api import WebApi

_STORED, _IN_FORM = b"Zotero API keys", b"Zotero API keys in forms"
_FORM_SECONDS = 3600


def seal(instance: Instance, key: str) -> str:
    return instance.cipher(_STORED).encrypt(key.encode()).decode()


def seal_for_form(instance: Instance, key: str) -> str:
    """For a hidden field, while the owner is asked to confirm. A stored key is no use there."""
    return instance.cipher(_IN_FORM).encrypt(key.encode()).decode()


def key_from_form(instance: Instance, sealed: str) -> str:
    try:
        return instance.cipher(_IN_FORM).decrypt(sealed.encode(), ttl=_FORM_SECONDS).decode()
    except InvalidToken:
        raise ZoteroError("That page was open for too long", "enter the key again") from None


def api_of(instance: Instance, account: Account) -> WebApi:
    try:
        key = instance.cipher(_STORED).decrypt(account.sealed_key).decode()
    except InvalidToken:
        raise ZoteroError(
            "The stored Zotero key cannot be read, as this bibscout's secret key has changed",
            "enter a Zotero key again, or put the old secret key back",
        ) from None
    api = WebApi(instance.settings, key)
    api.wait_until = account.wait_until
    return api
