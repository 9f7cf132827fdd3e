"""Choosing an edition, and writing a series of editions as RSS or Atom."""
