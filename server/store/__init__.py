"""The database. Every query is in this package."""
