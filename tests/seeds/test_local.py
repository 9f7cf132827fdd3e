import json

import pytest

from seeds.merging import merge
from tests.seeds.fetching import fetch
from tests.support import (
    invented_papers,
    titles,
)

PAPERS = invented_papers()[:4]


@pytest.mark.parametrize("between", ["\n\n", "\r\n\r\n", "\n"])
def test_abstracts_saved_as_text_get_a_marked_label(tmp_path, between):
    abstracts = [f"{record.abstract} {record.abstract}" for record in PAPERS]
    (tmp_path / "page.txt").write_bytes(between.join(["论文列表", *abstracts]).encode())
    found = fetch(tmp_path / "page.txt")[0]["main"].papers
    assert [record.abstract for record in found] == abstracts
    assert found[0].title.startswith("[Untitled abstract] Continual learning methods replay")
    assert not any(record.authors or record.url or record.own_title for record in found)


def test_a_folder_says_which_files_it_left_out(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"title": "Kept"}]))
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.7")
    result = fetch(tmp_path)[0]["main"]
    assert titles(result.papers) == ["Kept"]
    assert "b.pdf is a PDF" in result.warnings[0]


@pytest.mark.acceptance
def test_saved_abstracts_that_icml_lists_do_not_appear_twice(real_data, icml_papers):
    pages = fetch(real_data / "abstract-pages")[0]["main"].papers
    assert len(merge([pages])) == 49
    for lists in ([icml_papers, pages], [pages, icml_papers]):
        assert sum(not work.paper.own_title for work in merge(lists)) == 6
