"""The line where good matches end, the compact view, and reasons on every card."""

import re

import numpy as np

from tests.server.owner import Owner
from tests.support import LIBRARY


def test_a_list_links_to_its_one_line_which_parts_good_from_weak(client):
    owner = Owner(client, LIBRARY)
    is_good = np.array([paper["strength"] != "weak" for paper in owner.papers()])
    pages = [client.get(owner.page, query_string={"page": number}).text for number in (1, 2, 3)]
    above, _ = "".join(pages).split('id="cutoff"')
    line = above.count("<article")
    assert is_good[:line].mean() > 0.5 > is_good[line:].mean()
    assert is_good[line - 1]
    link = re.search(r'href="([^"]+)#cutoff"', pages[0])[1].replace("&amp;", "&")
    assert 'id="cutoff"' in client.get(link).text


def test_the_compact_view_is_remembered_by_one_browser_for_every_kind_of_list(client):
    owner = Owner(client)
    owner.mark(owner.papers()[0], state="saved")
    back = f"{owner.page}?page=2"
    assert owner.submit("/view", view="compact", back=back).location == back
    for path in ("", "/search?q=graph", "/reading-list"):
        assert 'class="paper compact"' in client.get(owner.page + path).text
    other = client.application.test_client()
    assert "paper compact" not in other.get(owner.links["page"], follow_redirects=True).text
    assert owner.submit("/view", view="full", back="//example.org").location == owner.page
    assert "paper compact" not in client.get(owner.page).text


def test_reading_list_and_search_give_reasons_and_a_saved_paper_is_not_its_own(client):
    owner = Owner(client)
    first, second = owner.papers()[:2]
    for paper in (first, second):
        owner.mark(paper, state="saved")
    listed = owner.papers("/reading-list")
    assert [paper["reasons"] for paper in listed] == [second["reasons"], first["reasons"]]
    assert [paper["mark"]["state"] for paper in listed] == ["saved", "saved"]
    for path in ("/reading-list", "/search?q=graph"):
        assert "Because you have" in client.get(owner.page + path).text
