"""Finding papers by words, names and filters. It knows nothing of libraries."""
