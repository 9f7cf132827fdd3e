"""The web server of `bibscout serve`."""

import logging
import socket
from wsgiref.types import WSGIApplication

from waitress import create_server
from waitress.channel import HTTPChannel

_THREADS = 8


class _PatientChannel(HTTPChannel):  # type: ignore[misc]  # waitress has no types
    def writable(self) -> bool:
        """Not while a thread is sending, which wakes the main loop when it leaves anything.

        That loop would spin meanwhile, and keep the GIL from the very thread that it waits for.
        """
        if not self.outbuf_lock.acquire(blocking=False):
            return False
        self.outbuf_lock.release()
        return bool(super().writable())


def run_server(app: WSGIApplication, listener: socket.socket) -> None:
    """Until Ctrl+C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no fault
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        clear_untrusted_proxy_headers=False,  # the application decides what they are worth
    )
    server.channel_class = _PatientChannel
    server.run()
