"""The baseline for a whole run: python -m benchmarks.plain_script LIBRARY LIST ABSTRACTS"""

import json
import logging
import sys
from pathlib import Path

from bibtexparser.entrypoint import parse_file
from bibtexparser.middlewares.latex_encoding import LatexDecodingMiddleware

from benchmarks.peers import Svm

logging.disable()
library, listing, abstracts_file = sys.argv[1:]
rows = json.loads(Path(listing).read_bytes())["results"]
rows = [row for row in rows if row["eventtype"] == "Poster"]
abstracts = json.loads(Path(abstracts_file).read_bytes())
catalog = [
    " ".join(
        [row["name"], abstracts.get(str(row["id"]), ""), *(a["fullname"] for a in row["authors"])]
    )
    for row in rows
]
entries = [
    " ".join(str(entry[name]) for name in ("title", "abstract", "author") if name in entry)
    for entry in parse_file(library, append_middleware=[LatexDecodingMiddleware()]).entries
]
for place in (-Svm(catalog).scores(entries)).argsort()[:50]:
    print(rows[place]["name"])
