"""Giving each merged paper its stored id, which marks and feed items refer to."""

import secrets
from collections.abc import Collection
from dataclasses import replace

from recommender.export.entries import citation_key
from recommender.paper import INVENTED_MARK, Paper
from recommender.progress import tracked
from seeds.merging import MergedPaper, merge, shared_aliases
from seeds.sources import is_on_preprint_server
from server.store.catalog_changes import CatalogChanges, Listing, StoredPapers


def plan_changes(
    stored: StoredPapers,
    id_by_alias: dict[str, str],
    listings: dict[MergedPaper, Listing],
    *,
    is_sample: bool,
) -> tuple[CatalogChanges, dict[MergedPaper, str]]:
    """Return the changes that list these works in place of the stored papers, and their ids."""
    changes = CatalogChanges(is_sample)
    shared = shared_aliases(listings)
    age_rank = {paper_id: rank for rank, paper_id in enumerate(stored.listings)}
    owners = _owners(listings, id_by_alias, shared)
    ids: dict[MergedPaper, str] = {}
    for paper_id in sorted(owners, key=age_rank.__getitem__):
        if (oldest := ids.setdefault(owners[paper_id], paper_id)) != paper_id:
            changes.merged_into[paper_id] = oldest
    if not is_sample:
        ids |= _match_orphans(stored, set(owners), [work for work in listings if work not in ids])

    for work, listing in tracked(listings.items(), "Naming papers"):
        paper_id = ids.get(work) or ids.setdefault(work, secrets.token_hex(8))
        if paper_id not in stored.listings:
            changes.new[paper_id] = listing
            changes.citation_keys[paper_id] = citation_key(listing.paper)
        elif paper_id not in stored.listed or stored.listings[paper_id] != listing:
            changes.changed[paper_id] = listing
            if stored.listings[paper_id].paper != listing.paper:
                changes.revised.append(paper_id)
        for alias in work.aliases:
            if alias not in shared and id_by_alias.get(alias) != paper_id:
                changes.aliases[alias] = paper_id

    gone = stored.listings.keys() - ids.values()
    changes.unlisted = sorted(gone & stored.listed)
    changes.deleted = {
        paper_id
        for paper_id in gone - changes.merged_into.keys()
        if is_on_preprint_server(paper := stored.listings[paper_id].paper) or _is_invented(paper)
    }
    return changes, ids


def _owners(
    works: Collection[MergedPaper], id_by_alias: dict[str, str], shared: set[str]
) -> dict[str, MergedPaper]:
    """Return the work that each stored id belongs to.

    A record's own paper comes first, because another work may have taken over its former title.
    """
    owners: dict[str, MergedPaper] = {}
    for work in works:
        for paper_id in work.paper_ids:
            owners.setdefault(paper_id, work)
    for work in works:
        for alias in [alias for alias in work.aliases if alias not in shared] or work.aliases:
            if alias in id_by_alias:
                owners.setdefault(id_by_alias[alias], work)
    return owners


def _match_orphans(
    stored: StoredPapers, claimed: set[str], unknown: list[MergedPaper]
) -> dict[MergedPaper, str]:
    """Find ids for unknown works among the stored papers that no source lists any more.

    This keeps the id of a retitled paper without identifiers, and recognises a preprint at its
    conference even after arXiv was removed as a source.
    """
    orphans = [
        replace(listing.paper, id=paper_id)
        for paper_id, listing in stored.listings.items()
        if paper_id not in claimed
        and (paper_id in stored.listed or paper_id in stored.in_use)
        and not _is_invented(listing.paper)
    ]
    if not orphans or not unknown:
        return {}
    by_label = {f"work {number}": work for number, work in enumerate(unknown)}
    labelled = [replace(work.paper, id=label) for label, work in by_label.items()]
    ids: dict[MergedPaper, str] = {}
    for joined in merge([orphans, labelled]):
        labels = [record.paper.id for record in joined.records]
        works = [by_label[label] for label in labels if label in by_label]
        ids.update(zip(works, (label for label in labels if label not in by_label), strict=False))
    return ids


def _is_invented(paper: Paper) -> bool:
    return paper.title.startswith(INVENTED_MARK)
