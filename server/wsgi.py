"""The web process alone, as `gunicorn server.wsgi:app`. Workers run the scheduled jobs."""

import logging
import sys
import threading

from flask import Flask

from recommender.errors import BibscoutError
from server.instance import Instance
from server.jobs import Scope, start_scheduler
from server.settings import load_settings
from server.web.app import create_app

_FAILED_TO_LOAD = 4  # on any other status, gunicorn starts the process again and again


def _load() -> Flask:
    logging.basicConfig(format="%(message)s")
    for package in ("server", "recommender"):
        logging.getLogger(package).setLevel(logging.INFO)
    instance = Instance(load_settings())
    instance.follow_catalog()
    app, first_request = create_app(instance), threading.Lock()
    # With --preload the process is forked after this, which no connection or thread survives.
    instance.database.close()

    @app.before_request
    def start_own_jobs() -> None:
        if first_request.acquire(blocking=False):
            start_scheduler(instance, [Scope.PROCESS])

    return app


try:
    app = _load()
except BibscoutError as error:
    print(f"Error: {error}", file=sys.stderr)
    sys.exit(_FAILED_TO_LOAD)
