"""Every preprint of the real libraries is given an invented published version, and rewritten."""

import re
import subprocess
from collections import Counter
from dataclasses import replace
from functools import partial

import pytest

from recommender import Index
from recommender.preprints import arxiv_id, is_preprint
from recommender.reading.bibtex import read_entries
from recommender.reading.files import File
from recommender.writing.bib_update import update_file
from recommender.writing.published import find_published
from tests.recommender.test_export import require_tex_packages, typeset
from tests.support import program, read

pytestmark = pytest.mark.acceptance

EXPORTS = (
    "astronomy continual-learning deepfakes driving-rl energy-jabref-groups language-models "
    "neural-networks-lab neuroscience random-forests robot-rl"
).split()
FILES = [
    *(f"exports/{name}.bib" for name in EXPORTS),
    *(f"captures/zotero10-export-{style}.bib" for style in ("bibtex", "biblatex")),
]
OWN_FIELDS = {"title", "abstract", "keywords", "file", "annotation", "owner", "groups", "eprint"}


@pytest.fixture(scope="module", params=FILES)
def rewritten(request, real_data):
    file = File("mine.bib", (real_data / request.param).read_bytes())
    preprints = (entry for _, entry in read_entries(file) if is_preprint(entry))
    details = {"container": "Čaj & Tea", "venue": "", "year": 2030, "pages": "1–9", "volume": "7"}
    catalog = [
        replace(entry, kind=("conference", "article")[n % 2], doi=f"10.1000/a_{n}", **details)
        for n, entry in enumerate({entry.title.lower(): entry for entry in preprints}.values())
    ]
    index = Index.build(catalog)
    return index, update_file(file, partial(find_published, index))


def test_only_the_matched_entries_change_and_they_keep_their_own_fields(rewritten):
    index, update = rewritten
    assert len(update.matches.sure) >= 0.8 * update.matches.preprints
    before, after = read_entries(update.file), read_entries(File("new", update.data))
    changed = 0
    for (old_block, old), (new_block, new) in zip(before, after, strict=True):
        assert (old_block.key, old_block.error) == (new_block.key, new_block.error)
        if old_block.fields != new_block.fields:
            changed += 1
            assert is_preprint(old)
            assert (new.container, new.year, arxiv_id(new)) == ("Čaj & Tea", 2030, arxiv_id(old))
            assert {one for one in old_block.fields if one[0] in OWN_FIELDS} <= {*new_block.fields}
    assert changed == len(update.matches.sure)
    assert len(read(update.data).repaired) <= len(read(update.file.data).repaired)
    assert update_file(File("new", update.data), partial(find_published, index)).data == update.data


def test_the_diff_is_the_whole_change(rewritten, tmp_path):
    _, update = rewritten
    (tmp_path / "mine.bib").write_bytes(update.file.data)
    command = [program("patch"), "--binary", "--fuzz=0", "mine.bib"]
    subprocess.run(command, input=update.patch, cwd=tmp_path, check=True)
    assert (tmp_path / "mine.bib").read_bytes() == update.data


@pytest.mark.parametrize("tool", ["bibtex", "biber"])
def test_the_result_has_no_error_that_the_library_did_not_have(rewritten, tool, tmp_path):
    def compile_(data):
        (tmp_path / "mine.bib").write_bytes(data)
        (tmp_path / "main.bbl").write_bytes(b"")
        log = subprocess.run([program(tool), "main"], cwd=tmp_path, capture_output=True).stdout
        problems = re.findall(rb"---line \d+ of|(?:ERROR|WARN) - \w+", log)
        printed = re.findall(rb"\\bibitem|\\entry", (tmp_path / "main.bbl").read_bytes())
        return Counter(re.sub(rb"\d", b"", problem) for problem in problems), len(printed)

    if tool == "biber":
        require_tex_packages("biblatex", "etoolbox", "logreq", "kvoptions")
        typeset(tmp_path, r"\usepackage{biblatex}\addbibresource{mine.bib}", "")
    else:
        typeset(tmp_path, "", r"\bibliographystyle{plain}\bibliography{mine}")
    _, update = rewritten
    (old_problems, old_count), (new_problems, new_count) = map(
        compile_, (update.file.data, update.data)
    )
    print(f"{tool} printed {new_count} entries")
    if not old_count:
        pytest.skip(f"{tool} cannot read this library as its owner wrote it")
    assert (new_problems - old_problems, new_count) == ({}, old_count)
