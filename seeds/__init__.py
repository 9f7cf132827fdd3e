"""The sources that seed the catalogue."""
