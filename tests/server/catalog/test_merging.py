"""Merging a change with its neighbours gives the catalogue that merging everything would."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, select

from seeds import merging
from seeds.merging import merge_records, rejoin
from seeds.protocol import FetchResult
from seeds.sources import FetchReport
from server import merging as neighbours
from server.services.refreshing import store_fetch
from server.store import catalog, sources
from server.store.tables import catalog as tables
from tests.server import stored
from tests.support import invented_papers, paper

PAPERS = invented_papers()
NAMES = ("icml-2026", "iclr-2026", "arxiv:cs.LG")


def store(instance, name, papers, **options):
    with instance.database.write() as db:
        source = sources.add_source(db, name, instance.now())
    report = FetchReport(name, {"main": FetchResult(papers, **options)})
    store_fetch(instance, source, report, accept_shorter=True)


def stored_records(instance):
    with instance.database.read() as db:
        return sorted(stored.stored_records(db), key=lambda record: record.id)


def listed(instance):
    with instance.database.read() as db:
        return {found.id: found for found in catalog.listed_papers(db)}


def versions(number):
    """Records of one paper that match exactly, loosely, through a third, or not at all."""
    first = PAPERS[number]
    first = replace(first, abstract=f"{first.abstract} {PAPERS[number + 30].abstract}")
    doi = f"10.1234/{number}"
    return [
        first,
        replace(first, abstract=""),
        replace(first, title=f"Another Name for Number {number}"),
        replace(first, title=f"{first.title}s", abstract="", authors=first.authors[:1]),
        replace(first, title=f"[Untitled abstract] {number}", authors=()),
        replace(first, doi=doi),
        replace(first, authors=PAPERS[0].authors, venue="ICML 2026"),
        replace(first, venue="arXiv", identifiers=(f"arxiv:2610.0000{number}",)),
        replace(paper(f"Notes {number}", by="Ida Velmont"), identifiers=(f"doi:{doi}",)),
    ]


FETCHES = st.tuples(
    st.sampled_from(NAMES),
    st.lists(st.sampled_from([record for n in range(3) for record in versions(n)]), max_size=6),
)


def places(works):
    return {frozenset(record.id for record in work) for work in works}


@settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(fetches=st.lists(FETCHES, min_size=2, max_size=6), block_size=st.sampled_from([2, 4, 20]))
def test_any_series_of_fetches_gives_what_merging_everything_gives(
    instance, monkeypatch, fetches, block_size
):
    for module in (merging, neighbours):
        monkeypatch.setattr(module, "MAX_BLOCK_SIZE", block_size)
    with instance.database.write() as db:
        for table in (tables.source_records, tables.papers, tables.sources):
            db.execute(delete(table))
    store(instance, "pmlr-1", PAPERS[50:51])  # so that the sample is never listed
    for name, papers in fetches:
        before = {(old.id, old.paper): old.paper_id for old in stored_records(instance)}
        with instance.database.read() as db:
            id_by_alias = dict(db.execute(select(tables.paper_aliases)).all())
        store(instance, name, papers)

        after, catalogue = stored_records(instance), listed(instance)
        works = {}
        for record in sorted(after, key=lambda record: record.precedence):
            works.setdefault(record.paper_id, []).append(record)
        history = [replace(new, paper_id=before.get((new.id, new.paper))) for new in after]
        afresh = rejoin(merge_records(history), id_by_alias)
        assert places(works.values()) == places(work.records for work in afresh)
        assert {id_: merging.MergedPaper(work).paper for id_, work in works.items()} == {
            id_: replace(found, id="", citation_key="") for id_, found in catalogue.items()
        }
        with instance.database.read() as db:
            for old_id in {record.paper_id for record in history} - {None}:
                heirs = {
                    new.paper_id
                    for new, old in zip(after, history, strict=True)
                    if old.paper_id == old_id
                }
                assert catalog.get_paper(db, old_id).id in heirs
            for source in sources.all_sources(db):
                assert source.papers == len({r.paper_id for r in after if r.part[0] == source.id})


@pytest.mark.on_both_databases
@pytest.mark.parametrize(("title", "papers"), [("Urns", 2), ("[Untitled abstract] 7", 1)])
def test_within_one_source_only_an_untitled_record_joins_a_later_one(instance, title, papers):
    abstract = " ".join(f"steam{number}" for number in range(70))
    earlier, titled = (replace(paper(name), abstract=abstract) for name in (title, "Kettles"))
    store(instance, "iclr-2026", [earlier])
    store(instance, "iclr-2026", [earlier, titled])
    assert len({record.paper_id for record in stored_records(instance)[-2:]}) == papers


@pytest.mark.parametrize("named_by", ["preprint", "article"])
def test_a_record_that_names_anothers_doi_joins_it(instance, named_by):
    preprint = replace(paper("Kettles", by="Ida Velmont"), doi="10.1101/1", venue="arXiv")
    article = replace(paper("A Census", by="Osa Tarnwick"), doi="10.1234/A", container="Steam")
    store(instance, "arxiv:cs.LG", [preprint])
    [early] = (id_ for id_, found in listed(instance).items() if found.doi == preprint.doi)
    store(instance, "pmlr-1", [article])
    if named_by == "preprint":
        store(instance, "arxiv:cs.LG", [replace(preprint, identifiers=("doi:10.1234/a",))])
    else:
        store(instance, "pmlr-1", [replace(article, identifiers=("doi:10.1101/1",))])
    found = listed(instance)
    assert (len(found), found[early].doi, found[early].venue) == (61, article.doi, "")
