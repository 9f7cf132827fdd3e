"""The baseline for polling: a bare Flask route under waitress that returns one file's bytes."""

import logging
import socket
import sys
from pathlib import Path

from flask import Flask, Response
from waitress import create_server

from server.cli.serve import THREADS


def main() -> None:
    app, body = Flask(__name__), Path(sys.argv[1]).read_bytes()
    app.add_url_rule(
        "/feeds/<token>/rss.xml",
        "feed",
        lambda token: Response(body, mimetype="application/rss+xml"),
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    create_server(app, sockets=[listener], threads=THREADS).run()


if __name__ == "__main__":
    main()
