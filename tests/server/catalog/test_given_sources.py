"""Sources that a command is given with --catalog."""

import json

from server.services.catalog import load_index
from server.settings import load_settings
from tests.support import LIST_PATH, invented_papers, titles


def test_a_conference_is_not_downloaded_again_because_another_source_changed(site, data_dir):
    def load(title):
        site.files["/daily.json"] = json.dumps([{"title": title}]).encode()
        sources = ["icml-2026", f"{site.url}/daily.json"]
        return set(titles(load_index(load_settings(), sources).papers))

    site.list_on_site(invented_papers())
    conference = set(titles(invented_papers()))
    assert load("Kettles on Monday") == conference | {"Kettles on Monday"}
    site.list_on_site(invented_papers()[:5])
    assert load("Kettles on Tuesday") == conference | {"Kettles on Tuesday"}
    assert site.requests.count(LIST_PATH) == 1

    [download] = data_dir.glob("cache/*/downloads/*")
    download.write_bytes(download.read_bytes()[:-9])
    assert len(load("Kettles on Friday")) == 6
