"""Following the catalogue's changes from an earlier state."""

import pytest

from server.backup import back_up, restore
from server.services.refreshing import load_source
from server.settings import load_settings
from server.store import catalog, catalog_history
from server.store.catalog_history import can_follow, changed_ids, changed_papers, latest_checkpoint
from tests.support import invented_papers

PAPERS = invented_papers()


def publish(instance, site, papers):
    site.list_on_site(papers)
    load_source(instance, "icml-2026", accept_shorter=True)
    with instance.database.read() as db:
        return latest_checkpoint(db)


def papers_since(db, version=0):
    return {paper.id: paper for batch in changed_papers(db, version) for paper, _ in batch}


@pytest.mark.on_both_databases
def test_the_changes_lead_from_any_earlier_state_to_the_present(site, start):
    instance, states = start(), {}
    instance.snapshots.latest()  # the sample, which the first real papers delete
    for size in (20, 30, 27):
        with instance.database.read() as db:
            states[latest_checkpoint(db)] = papers_since(db)
        publish(instance, site, PAPERS[:size])
    with instance.database.read() as db:
        present = papers_since(db)
        assert len(present) == 27
        assert catalog.papers_by_id(db, [*present, "unknown"]) == present
        for checkpoint, papers in states.items():
            assert can_follow(db, checkpoint)
            stale = changed_ids(db, checkpoint.version)
            kept = {paper.id: paper for paper in papers.values() if paper.id not in stale}
            assert kept | papers_since(db, checkpoint.version) == present
        assert len(stale) == 3


def test_a_state_that_a_restore_undid_cannot_be_followed(instance, site, start, tmp_path):
    backed_up = publish(instance, site, PAPERS[:59])
    back_up(load_settings(), tmp_path / "backup.zip")
    undone = publish(instance, site, PAPERS[:58])
    restore(load_settings(), tmp_path / "backup.zip", replace=True)
    assert publish(start(), site, PAPERS[:57]).version == undone.version
    with instance.database.read() as db:
        assert (can_follow(db, backed_up), can_follow(db, undone)) == (True, False)


def test_a_state_too_far_back_cannot_be_followed(instance, site, monkeypatch):
    monkeypatch.setattr(catalog_history, "_KEPT_VERSIONS", 2)
    checkpoints = [publish(instance, site, PAPERS[:size]) for size in (59, 58, 57)]
    with instance.database.read() as db:
        assert [can_follow(db, checkpoint) for checkpoint in checkpoints] == [False, True, True]
