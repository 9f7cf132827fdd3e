"""Turning what files and sources call text into plain Unicode."""
