"""Pages, the JSON API and feeds over HTTP."""
