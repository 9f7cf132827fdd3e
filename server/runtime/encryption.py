"""Secrets at rest. The key that opens them is not in the database."""

import base64
import hmac

from cryptography.fernet import Fernet

from server.instance import Instance


def cipher(instance: Instance, purpose: bytes) -> Fernet:
    """Each purpose has a key of its own."""
    derived = hmac.digest(instance.secret_key.encode(), purpose, "sha256")
    return Fernet(base64.urlsafe_b64encode(derived))
