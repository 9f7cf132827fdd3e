"""The client on Semantic Scholar's real replies."""

import pytest

from seeds import semantic_scholar
from seeds.download import SourceError
from seeds.sources import Fetcher
from tests.support import StandIn


class _AnyPath(dict):
    def get(self, _):
        return self["reply"]


@pytest.fixture
def answering(real_data, waits):
    with StandIn() as stand_in:

        def context(name):
            data = (real_data / f"captures/semanticscholar-{name}.json").read_bytes()
            stand_in.files = _AnyPath(reply=data)
            return Fetcher({"semantic_scholar_url": stand_in.url}, offline=True).context()

        yield context


def test_people_are_read(answering):
    people = semantic_scholar.find_people("Alan Turing", answering("author-search"))
    assert (len(people), people[0].id, people[0].name) == (59, "2262347", "A. Turing")


def test_a_page_that_repeats_ends_the_paging(answering):
    papers = semantic_scholar.papers_of("1", answering("author-papers"))
    assert next(papers).title.startswith("SARS-CoV-2 hijacks")
    with pytest.raises(SourceError, match="repeats a page"):
        list(papers)
