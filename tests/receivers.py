"""A real SMTP server and a webhook, on loopback."""

import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

SECRET = "hunter2secret"


class Mailbox:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address = f"mailto://ada:{SECRET}@127.0.0.1:{self.port}?from=ada@example.org"
        self.messages, self.recipients, self.refused = [], [], set()
        self._server = Controller(
            self, "127.0.0.1", self.port, authenticator=self._log_in, auth_require_tls=False
        )

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    def _log_in(self, server, session, envelope, mechanism, credentials):
        return AuthResult(success=credentials.password == SECRET.encode(), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.recipients.append(envelope.rcpt_tos)
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"

    def body(self, kind="plain", number=-1):
        return self.messages[number].get_body([kind]).get_content()

    def bodies_for(self, address):
        return [self.body(number=at) for at, to in enumerate(self.recipients) if address in to]


class Webhook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"json://127.0.0.1:{self.server_port}/{SECRET}"
        self.status, self.messages, self.attempts = 200, [], 0
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.attempts += 1
        if self.server.status == 200:
            self.server.messages.append(message)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.path.encode())  # as some servers' error pages do

    def log_message(self, *_):
        pass
