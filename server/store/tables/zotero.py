"""Zotero accounts that libraries are synced with."""
