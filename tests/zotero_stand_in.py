"""Zotero's web API and the desktop application's local API, on loopback, with their failures."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlencode, urlsplit

KEY = "P9NiFoyLeZu2bZNvvuQPDWsd"
USER = "users/475"

_KEY_CHARACTERS = "23456789ABCDEFGHIJKLMNPQRSTUVWXYZ"
_ANY_ITEM = "key version itemType title creators abstractNote date DOI url extra tags collections"
_FIELDS = {
    "conferencePaper": "proceedingsTitle conferenceName publisher place volume pages series ISSN",
    "journalArticle": "publicationTitle volume issue pages series ISSN",
    "preprint": "genre repository archiveID place series",
}


class Shelf:
    """One Zotero library. Every change raises its version."""

    def __init__(self, name):
        self.name = name
        self.version = 0
        self.objects = {"items": {}, "collections": {}}
        self.deleted = {"items": {}, "collections": {}}
        self._numbers = count(1)

    def put(self, kind, data):
        self.version += 1
        key = data.get("key") or self._new_key()
        self.objects[kind].pop(key, None)  # the last changed comes last
        self.objects[kind][key] = data | {"key": key, "version": self.version}
        self.deleted[kind].pop(key, None)
        return key

    def add(self, title, itemType="journalArticle", **data):
        data.setdefault("dateAdded", "2024-03-05T10:00:00Z")
        return self.put("items", {"itemType": itemType, "title": title} | data)

    def add_collection(self, name, parent=False):
        return self.put("collections", {"name": name, "parentCollection": parent})

    def edit(self, key, **changes):
        self.put(self._kind(key), self.objects[self._kind(key)][key] | changes)

    def trash(self, key):
        self.edit(key, deleted=1)

    def delete(self, key):
        self.version += 1
        self.deleted[kind := self._kind(key)][key] = self.version
        del self.objects[kind][key]

    def items_in(self, collection_name):
        keys = {k for k, v in self.objects["collections"].items() if v["name"] == collection_name}
        return [v for v in self.objects["items"].values() if keys & set(v.get("collections", ()))]

    def _kind(self, key):
        return "items" if key in self.objects["items"] else "collections"

    def _new_key(self):
        number = next(self._numbers)
        return "".join(_KEY_CHARACTERS[number // 33**place % 33] for place in range(7, -1, -1))


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: object
    time: float = field(default_factory=time.monotonic)


@dataclass
class Reply:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)
    cut: bool = False  # the connection ends half way through the body


def cut_off(answer):
    """The request is carried out, but its reply does not arrive whole."""
    reply = answer()
    reply.cut = True
    return reply


def too_many_requests(seconds):
    return lambda _: Reply(429, "Too many requests", {"Retry-After": seconds})


def backoff(seconds):
    def fault(answer):
        reply = answer()
        reply.headers["Backoff"] = seconds
        return reply

    return fault


class Zotero(ThreadingHTTPServer):
    """The web API is at `url`, and the local one, on `personal`, under /api."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.personal = Shelf("ada")
        self.shelves = {USER: self.personal}
        self.keys = {KEY: {"user": {"library": True, "notes": True, "write": True}}}
        self.local_api_is_on = True
        self.refused_titles = set()
        self.requests = []
        self._faults = []
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.shutdown()
        self.server_close()

    def environment(self):
        return {"BIBSCOUT_ZOTERO_API_URL": self.url, "BIBSCOUT_ZOTERO_LOCAL_URL": self.url}

    def add_group(self, number, name, **rights):
        self.keys[KEY].setdefault("groups", {})[str(number)] = {"library": True} | rights
        return self.shelves.setdefault(f"groups/{number}", Shelf(name))

    def fail(self, pattern, fault, times=1):
        """`fault(answer)` replies to the next requests whose "METHOD /path?query" has `pattern`."""
        self._faults += [(pattern, fault)] * times

    def reply_to(self, request):
        line = f"{request.method} {request.path}?{urlencode(request.query)}"
        with self._lock:
            self.requests.append(request)
            found = next((one for one in self._faults if re.search(one[0], line)), None)
            if found:
                self._faults.remove(found)

        def answer():
            with self._lock:
                is_local = request.path.startswith("/api/")
                return self._local(request) if is_local else self._web(request)

        return found[1](answer) if found else answer()

    def _local(self, request):
        if not self.local_api_is_on:
            return Reply(403, "Local API is not enabled")
        if "Origin" in request.headers or request.headers["User-Agent"].startswith("Mozilla/"):
            return Reply(403, "Request not allowed")
        route = re.fullmatch(r"/api/users/0/(items/top|collections)", request.path)
        if not route or request.method != "GET":
            return Reply(404, "No endpoint found")
        return self._listing(self.personal, route[1], request, usual=10**9, most=10**9)

    def _web(self, request):
        key = request.headers.get("Zotero-API-Key")
        if (access := self.keys.get(key)) is None:
            return Reply(403, "Invalid key")
        if request.path == "/keys/current":
            return Reply(200, {"key": key, "userID": 475, "username": "ada", "access": access})
        if request.path == f"/{USER}/groups":
            groups = [
                {"id": int(prefix[7:]), "version": 1, "data": {"name": shelf.name}}
                for prefix, shelf in self.shelves.items()
                if prefix != USER
            ]
            return self._page(groups, request, {})
        prefix, rest = re.fullmatch(r"/(\w+/\d+)/(.+)", request.path).groups()
        groups = access.get("groups", {})
        rights = access.get("user") if prefix == USER else groups.get(prefix[7:], groups.get("all"))
        if prefix not in self.shelves or not rights:
            return Reply(403, "Forbidden") if prefix in self.shelves else Reply(404, "Not found")
        shelf = self.shelves[prefix]
        if request.method == "POST":
            if not rights.get("write"):
                return Reply(403, "Write access denied")
            return self._create(shelf, rest, request.body)
        if rest == "deleted":
            return self._deleted(shelf, request)
        return self._listing(shelf, rest, request)

    def _deleted(self, shelf, request):
        if "since" not in request.query:
            return Reply(400, "'since' parameter must be provided")
        since = int(request.query["since"])
        gone = {
            kind: [key for key, version in keys.items() if version > since]
            for kind, keys in shelf.deleted.items()
        }
        others = {"searches": [], "tags": [], "settings": []}
        return Reply(200, gone | others, {"Last-Modified-Version": shelf.version})

    def _listing(self, shelf, rest, request, **limits):
        headers = {"Last-Modified-Version": shelf.version}
        if int(request.headers.get("If-Modified-Since-Version", -1)) >= shelf.version:
            return Reply(304, "", headers)
        with_trash = rest == "collections" or request.query.get("includeTrashed") == "1"
        since = int(request.query.get("since", 0))
        rows = [
            {"key": key, "version": data["version"], "data": data}
            for key, data in reversed(shelf.objects[rest.removesuffix("/top")].items())
            if data["version"] > since
            and "parentItem" not in data
            and (with_trash or not data.get("deleted"))
        ]
        return self._page(rows, request, headers, **limits)

    def _page(self, rows, request, headers, usual=25, most=100):
        start = int(request.query.get("start", 0))
        end = start + min(int(request.query.get("limit", usual)), most)
        if end < len(rows):
            following = urlencode(request.query | {"start": end})
            headers["Link"] = f'<{self.url}{request.path}?{following}>; rel="next"'
        return Reply(200, rows[start:end], headers | {"Total-Results": len(rows)})

    def _create(self, shelf, kind, objects):
        if len(objects) > 50:
            return Reply(413, "Cannot add more than 50 items at a time")
        results = {"successful": {}, "success": {}, "unchanged": {}, "failed": {}}
        for place, data in enumerate(objects):
            if failure := self._failure(shelf, kind, data):
                results["failed"][place] = dict(zip(("code", "message"), failure, strict=True))
            else:
                key = shelf.put(kind, {"dateAdded": "2026-08-01T08:00:00Z"} | data)
                results["success"][place] = key
                results["successful"][place] = {"key": key, "data": shelf.objects[kind][key]}
        return Reply(200, results, {"Last-Modified-Version": shelf.version})

    def _failure(self, shelf, kind, data):
        if "key" in data:
            if not re.fullmatch(f"[{_KEY_CHARACTERS}]{{8}}", data["key"]):
                return 400, f"'{data['key']}' is not a valid key"
            if "version" not in data:
                return 428, "A version must be provided for key-based writes"
            if data["key"] in shelf.objects[kind]:
                return 412, "Item has been modified since specified version"
        if kind == "collections":
            return None if data.get("name") else (400, "Collection name cannot be empty")
        if unknown := data.keys() - f"{_ANY_ITEM} {_FIELDS[data['itemType']]}".split():
            return 400, f"'{min(unknown)}' is not a valid field for type '{data['itemType']}'"
        if missing := set(data.get("collections", ())) - shelf.objects["collections"].keys():
            return 409, f"Collection {min(missing)} not found"
        return (413, "Creator value too long") if data["title"] in self.refused_titles else None

    def handle_error(self, request, client_address):
        """A client that was killed is no fault of the server's."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(address.query))
        request = Request(
            self.command, address.path, query, self.headers, sent and json.loads(sent)
        )
        reply = self.server.reply_to(request)
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in (reply.headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.cut else body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
