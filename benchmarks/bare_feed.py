"""The baseline for polling: a bare Flask route that returns one file, under the same server."""

import socket
import sys
from pathlib import Path

from flask import Flask, Response

from server.web.serving import run_server


def main() -> None:
    app, body = Flask(__name__), Path(sys.argv[1]).read_bytes()
    app.add_url_rule(
        "/feeds/<token>/rss.xml",
        "feed",
        lambda token: Response(body, mimetype="application/rss+xml"),
    )
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    run_server(app, listener)


if __name__ == "__main__":
    main()
