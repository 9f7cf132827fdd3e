"""Ranking a catalogue against a library."""
