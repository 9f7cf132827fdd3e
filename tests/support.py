"""Invented papers, a stand-in web site, and running the real command."""

import json
import os
import shutil
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from recommender import Author, Hit, Paper, Reasons
from recommender.reading.library import File, parse_library
from seeds.sample import sample_library, sample_papers
from tests.commands import bibscout, command  # noqa: F401

LIST_PATH = "/static/virtual/data/icml-2026-orals-posters.json"
ABSTRACTS_PATH = "/static/virtual/data/icml-2026-abstracts.json"
PMLR_PATH = "/v306/assets/bib/bibliography.bib"

LIBRARY = b"""
@article{mine1, title = {Replay Buffers against Catastrophic Forgetting in Continual Learning},
  note = {PRIVATE-NOTE}, file = {/home/PRIVATE-PATH/a.pdf}}
@article{mine2, title = {Reinforcement Learning with Language Models and Diffusion Policies}}
@article{mine3, title = {Training Graph Neural Networks on Data under Distribution Shift}}
"""
# Enough interests for several editions of the sixty invented papers.
WIDE_LIBRARY = "".join(
    f"@misc{{wide{number}, title = {{{one.own_title}}}}}\n"
    for number, one in enumerate(sample_library().papers)
).encode()
_SAMPLE_PAPERS = sample_papers()
OTHER_LIBRARY = b"@article{other, title = {Survival Analysis with Censoring and Competing Risks}}"


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or lacking(f"{names[0]} is not installed")


def read(*texts):
    files = (text.encode() if isinstance(text, str) else text for text in texts)
    return parse_library([File(f"file{n}", data) for n, data in enumerate(files, start=1)])


def titles(things):
    return [getattr(thing, "paper", thing).title for thing in things]


def paper(title, abstract="", by="", **more):
    authors = tuple(Author(*name.rsplit(" ", 1)[::-1]) for name in by.split(", ") if name)
    return Paper(title=title, abstract=abstract, authors=authors, **more)


def hits_of(*papers):
    reasons = Reasons(("replay buffers",), ("An Entry of Mine",))
    return [
        Hit(rank=rank, score=1 / rank, paper=one, reasons=reasons, strength="fair", interest="tea")
        for rank, one in enumerate(papers, start=1)
    ]


def invented_papers():
    """The sample's text without its mark, to play a real catalogue."""
    return [replace(one, title=one.own_title) for one in _SAMPLE_PAPERS]


def site_row(number, one, **changes):
    return {
        "id": number,
        "name": one.title,
        "authors": [{"fullname": author.name} for author in one.authors],
        "eventtype": "Poster",
        "paper_url": f"https://openreview.net/forum?id=forum{number}",
    } | changes


def schedule_rows(papers):
    """Two poster sessions and two parallel rooms of three talks. The last ten have no slot."""
    rows = [site_row(*pair) for pair in enumerate(papers, start=1)]
    for position, row in enumerate(rows[:-10]):
        day = f"2026-07-0{6 + position // 25}"
        row.update(
            session=f"Poster Session {1 + position // 25}",
            poster_position=f"#{row['id'] * 37 % 200}",
            starttime=f"{day}T18:30:00-07:00",
            endtime=f"{day}T20:15:00-07:00",
        )
    for position, poster in enumerate(rows[25:31]):
        talk = {
            "id": 1000 + position,
            "eventtype": "Oral",
            "related_events_ids": [poster["id"]],
            "session": f"Oral 1{'AB'[position // 3]}",
            "poster_position": None,
            "starttime": f"2026-07-06T17:{position % 3 * 15:02}:00-07:00",
            "endtime": f"2026-07-06T17:{position % 3 * 15 + 15}:00-07:00",
        }
        rows.append(poster | talk)
    return rows


def pmlr_entry(number, one):
    return f"""@InProceedings{{pmlr-v306-paper{number},
  title = {{{one.title}}},
  author = {{{" and ".join(f"{a.family}, {a.given}" for a in one.authors)}}},
  booktitle = {{Proceedings of the 43rd International Conference on Machine Learning}},
  pages = {{{number}0--{number}9}}, year = {{2026}}, volume = {{306}}, month = {{06--11 Jul}},
  series = {{Proceedings of Machine Learning Research}}, publisher = {{PMLR}},
  pdf = {{https://example.org/paper{number}.pdf}},
  url = {{https://proceedings.mlr.press/v306/paper{number}.html}},
  abstract = {{{one.abstract}}}
}}
"""


class StandIn(ThreadingHTTPServer):
    """Serves `files`, where a value is bytes, or a function that answers the request itself."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def list_rows(self, rows, **more):
        self.files[LIST_PATH] = json.dumps({"count": len(rows), "results": rows} | more).encode()

    def list_on_site(self, papers):
        numbered = list(enumerate(papers, start=1))
        self.list_rows([site_row(*pair) for pair in numbered])
        self.files[ABSTRACTS_PATH] = json.dumps({n: one.abstract for n, one in numbered}).encode()

    def publish_in_pmlr(self, papers):
        volume = "@Proceedings{ICML-2026, title = {Proceedings of the 43rd ICML}, volume = 306}\n"
        entries = (pmlr_entry(*pair) for pair in enumerate(papers, start=1))
        self.files[PMLR_PATH] = (volume + "\n".join(entries)).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        found = self.server.files.get(self.path)
        if found is None:
            self.send_error(404)
        elif callable(found):
            found(self)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(found)))
            self.end_headers()
            self.wfile.write(found)

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result
