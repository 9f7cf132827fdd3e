"""A paper keeps its id, marks and guid through new titles, new sources and expiry."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from server.services import refreshing
from server.services import sources as service
from server.store import sources
from tests.arxiv_stand_in import SOURCE, item, items
from tests.server.catalog.preprints import (
    KETTLES,
    PAPERS,
    RETITLED,
    TEAPOTS,
    Reader,
    announce,
    later,
    listed,
)
from tests.server.stored import stored_parts
from tests.support import (
    LIST_PATH,
    paper,
    titles,
)

pytestmark = pytest.mark.usefixtures("monday")
both = pytest.mark.on_both_databases


@pytest.mark.parametrize("kind", ["arxiv", "site", "pmlr", "file"])
def test_a_new_title_keeps_the_mark_the_note_the_key_and_the_guid(
    kind, arxiv, site, start, tmp_path, clock
):
    file, instance = tmp_path / "papers.json", start()

    def publish(one, revised):
        papers = [one, *PAPERS[:20]]
        news = [item(1, one, "replace", 2)] if revised else items(papers)
        arxiv.announce(clock().date() + timedelta(days=8 * revised), news)
        (site.list_on_site if kind == "site" else site.publish_in_pmlr)(papers)
        file.write_text(json.dumps([{"title": p.title, "abstract": p.abstract} for p in papers]))

    publish(KETTLES, revised=False)
    refreshing.load_source(instance, {"arxiv": SOURCE, "file": str(file)}.get(kind, "icml-2026"))
    reader, before = Reader(instance), listed(instance)[KETTLES.title]
    [(guid, _)] = reader.sent()
    reader.save(before)

    publish(RETITLED, revised=True)
    later(instance, days=8)
    assert reader.saved() == [(before.id, before.citation_key, RETITLED.title, "Mine")]
    assert reader.sent() == [(guid, RETITLED.title)]
    assert (len(listed(instance)), listed(instance)[RETITLED.title].id) == (21, before.id)


def publish_file(instance, file, entries):
    """Write (key, URL, title, author) entries as BibTeX, and load the file."""
    template = "@misc{%s, url = {%s}, title = {%s}, author = {%s}}\n"
    others = [(f"other{number}", "", title, "") for number, title in enumerate(titles(PAPERS))]
    file.write_text("".join(template % entry for entry in entries + others))
    assert refreshing.load_source(instance, str(file)).results


HOME, PAGE_1, PAGE_2 = (f"https://example.org/{path}" for path in ("", "1", "2"))
IDA, BRIDGES = "Ida Velmont", "Painting Long Bridges"
REVISED = "Counting Kettles with Singing Priors"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("a", PAGE_1, KETTLES.title, IDA), ("a", PAGE_1, RETITLED.title, IDA)),
        (("a", PAGE_1, KETTLES.title, ""), ("a", PAGE_1, RETITLED.title, "")),
        (("a", PAGE_1, KETTLES.title, IDA), ("new-key", PAGE_1, REVISED, IDA)),
        (("a", HOME, KETTLES.title, IDA), ("a", HOME, REVISED, IDA)),
    ],
    ids=["same key and URL", "no authors", "same URL", "same key"],
)
def test_a_retitled_entry_of_a_file_is_sent_once(site, start, tmp_path, before, after):
    file, instance, other = tmp_path / "papers.bib", start(), ("b", HOME, TEAPOTS, IDA)
    publish_file(instance, file, [before, other])
    reader = Reader(instance, b"@misc{a, title = {A Census of Whistling Kettles by Counting}}")
    [(guid, _)] = reader.sent()
    for entries in ([after, other], [other, after]):
        publish_file(instance, file, entries)
        later(instance, days=1)
        assert reader.sent() == [(guid, after[2])]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([("1", PAGE_1, KETTLES.title, IDA)], [("1", PAGE_1, BRIDGES, "Osa Tarnwick")]),
        ([("a", HOME, KETTLES.title, IDA)], [("b", HOME, BRIDGES, IDA)]),
        ([("velmont2026", "", KETTLES.title, IDA)], [("velmont2026", "", BRIDGES, IDA)]),
        (
            [("1", HOME, KETTLES.title, ""), ("2", HOME, TEAPOTS, "")],
            [("1", HOME, BRIDGES, ""), ("2", HOME, TEAPOTS, "")],
        ),
        (
            [("1", PAGE_1, KETTLES.title, ""), ("2", PAGE_2, TEAPOTS, "")],
            [("1", PAGE_1, BRIDGES, ""), ("2", PAGE_2, "Tea Cosies", ""), ("3", HOME, TEAPOTS, "")],
        ),
    ],
    ids=["other authors", "other key", "reused key", "shared URL", "renumbered"],
)
def test_another_paper_does_not_take_an_entrys_id(site, start, tmp_path, before, after):
    file, instance = tmp_path / "papers.bib", start()
    publish_file(instance, file, before)
    ids = {paper.id for paper in listed(instance).values()}
    publish_file(instance, file, after)
    assert listed(instance)[BRIDGES].id not in ids


@both
def test_preprint_site_and_pmlr_are_one_paper_that_is_sent_once(preprints, arxiv, site):
    reader, early = Reader(preprints), listed(preprints)[KETTLES.title]
    [(guid, _)] = reader.sent()
    site.list_on_site([RETITLED])
    site.files[LIST_PATH] = site.files[LIST_PATH].replace(b'"Poster"', b'"Oral", "topic": "Tea"')
    refreshing.load_source(preprints, "icml-2026")
    announce(preprints, arxiv, items(PAPERS[20:22], 30))
    site.publish_in_pmlr([replace(RETITLED, abstract="")])
    announce(preprints, arxiv, [], days=2)
    # A version that nothing but its id connects with the others.
    announce(preprints, arxiv, [item(1, paper("Kettle Notes", "Rewritten."), "replace", 2)])

    [found] = [one for title, one in listed(preprints).items() if "Kettle" in title]
    assert (found.id, found.citation_key) == (early.id, early.citation_key)
    assert (found.title, found.abstract) == (RETITLED.title, KETTLES.abstract)
    assert (found.venue, found.pages, found.publisher) == ("ICML 2026", "10–19", "PMLR")
    assert (found.topic, found.distinctions) == ("Tea", ("oral",))
    assert {"arxiv:2610.00001", "openreview:forum1", "pmlr:v306-paper1"} <= set(found.identifiers)
    assert preprints.catalog.latest().origins[found.id].source_ids == (1, 2)
    assert reader.sent() == [(guid, RETITLED.title)]


def test_a_preprint_that_comes_after_its_conference_joins_it(preprints, arxiv, site):
    published = replace(PAPERS[30], abstract=f"{PAPERS[30].abstract} {PAPERS[31].abstract}")
    site.list_on_site([published])
    refreshing.load_source(preprints, "icml-2026")
    announce(preprints, arxiv, [item(40, replace(published, title="An Earlier Name"))])
    announce(preprints, arxiv, [item(41, PAPERS[32])])
    assert "An Earlier Name" not in listed(preprints)
    assert "arxiv:2610.00040" in listed(preprints)[published.title].identifiers


@both
def test_old_preprints_expire_unless_marked_sent_or_published(preprints, arxiv, site, clock):
    reader, before = Reader(preprints), listed(preprints)
    sent = {title for _, title in reader.sent("")} & before.keys()
    marked, published, expired, *_ = (one for one in PAPERS[:20] if one.title not in sent)
    reader.save(before[marked.title])
    site.list_on_site([published])
    refreshing.load_source(preprints, "icml-2026")
    for days, announced in ((88, items(PAPERS[20:21], 30)), (3, [])):
        assert expired.title in listed(preprints)
        clock.advance(days=days)
        arxiv.announce(clock().date(), announced)
        refreshing.refresh_due_sources(preprints)

    kept = {KETTLES.title, *sent, *titles([marked, published, PAPERS[20]])}
    assert listed(preprints).keys() == kept
    assert listed(preprints)[published.title].identifiers[-1].startswith("arxiv:")
    with preprints.database.read() as db:
        assert set(titles(stored_parts(db)[1, "main"].values())) == kept
        assert sources.all_sources(db)[0].papers == len(kept)


@both
def test_removing_the_last_source_loses_nothing_and_the_service_goes_on(preprints, site):
    reader, before = Reader(preprints), listed(preprints)
    reader.save(before[PAPERS[0].title])
    [(guid, _)], saved = reader.sent(), reader.saved()
    service.remove_sources(preprints, [SOURCE])
    later(preprints, days=1)
    assert reader.client.get("/healthz").json == {"papers": 60, "sample": True}
    assert (reader.sent(), reader.saved()) == ([(guid, KETTLES.title)], saved)

    site.list_on_site([RETITLED, *PAPERS[30:40]])
    refreshing.load_source(preprints, "icml-2026")
    later(preprints, days=1)
    assert (reader.sent(), reader.saved()) == ([(guid, RETITLED.title)], saved)
    assert len(listed(preprints)) == 11
    assert not reader.sent("[Invented")
