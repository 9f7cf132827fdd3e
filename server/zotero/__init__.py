"""Zotero's web API and the desktop application's local one. No database is touched here."""
