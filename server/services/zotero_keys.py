"""API keys at rest. The secret that opens them is not in the database."""

import base64
import hmac

from cryptography.fernet import Fernet, InvalidToken

from server.services.instance import Instance
from server.store.zotero import Account
from server.zotero.connection import ZoteroError
from server.zotero.web_api import WebApi


def seal(instance: Instance, key: str) -> str:
    return _cipher(instance).encrypt(key.encode()).decode()


def api_of(instance: Instance, account: Account) -> WebApi:
    try:
        key = _cipher(instance).decrypt(account.sealed_key).decode()
    except InvalidToken:
        raise ZoteroError(
            "The stored Zotero key cannot be read, as this bibscout's secret key has changed; "
            "enter a Zotero key again, or put the old secret key back."
        ) from None
    api = WebApi(instance.settings, key)
    api.wait_until = account.wait_until
    return api


def _cipher(instance: Instance) -> Fernet:
    derived = hmac.digest(instance.secret_key.encode(), b"Zotero API keys", "sha256")
    return Fernet(base64.urlsafe_b64encode(derived))
