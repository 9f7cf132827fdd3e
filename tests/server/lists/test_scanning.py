"""The line where good matches end, and reasons on every card."""

import re

import numpy as np

from tests.server.owner import Owner
from tests.support import LIBRARY


def test_a_list_links_to_its_one_line_which_parts_good_from_weak(client):
    owner = Owner(client, LIBRARY)
    is_good = np.array([paper["strength"] != "weak" for paper in owner.papers()])
    pages = [client.get(f"{owner.page}?view=all&page={number}").text for number in (1, 2, 3)]
    above, _ = "".join(pages).split('id="cutoff"')
    line = above.count("<article")
    assert is_good[:line].mean() > 0.5 > is_good[line:].mean()
    assert is_good[line - 1]
    link = re.search(r'href="([^"]+)#cutoff"', pages[0])[1].replace("&amp;", "&")
    assert 'id="cutoff"' in client.get(link).text


def test_a_form_leads_back_only_to_a_page_of_the_library(client):
    owner = Owner(client)
    mark, back = f"/papers/{owner.papers()[0]['id']}/mark", f"{owner.page}?view=all&page=2"
    assert owner.submit(mark, state="saved", back=back).location.startswith(f"{back}#")
    elsewhere = owner.submit(mark, state="", back="//example.org").location
    assert elsewhere.startswith(f"{owner.page}#")


def test_reading_list_and_search_give_reasons_and_a_saved_paper_is_not_its_own(client):
    owner = Owner(client)
    first, second = owner.papers()[:2]
    for paper in (first, second):
        owner.mark(paper, state="saved")
    listed = owner.papers("/reading-list")
    assert [paper["reasons"] for paper in listed] == [second["reasons"], first["reasons"]]
    assert [paper["mark"]["state"] for paper in listed] == ["saved", "saved"]
    for path in ("/reading-list", "/search?q=graph"):
        assert "like <cite>" in client.get(owner.page + path).text
