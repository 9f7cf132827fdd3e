"""Sentence embeddings, from the optional `semantic` extra."""
