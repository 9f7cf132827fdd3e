"""New: the papers that a list has sent and its owner has not dealt with."""

from apiflask import Schema
from apiflask.fields import Boolean, DateTime, Integer, List, Nested, String

from server.services import editions, inbox, lists
from server.services.recommendations import recommendations
from server.store.libraries import StoredLibrary
from server.web.api import replies
from server.web.api.common import Json, blueprint, owner_route, page_json, paging_of
from server.web.api.requests import HeldPageQuery, about
from server.web.context import instance

_INBOX = "/lists/<list_id>/inbox"


class SentPaper(replies.Card):
    sent_at = DateTime()
    just_arrived = Boolean(metadata=about("Whether it had just come from its source."))


class Inbox(replies.CardPage):
    items = List(Nested(SentPaper))
    next_edition_at = DateTime()
    waiting = Integer(metadata=about("How many good matches are still to send."))
    quiet = Nested(replies.Notice, allow_none=True, metadata=about("Why there are none."))


class PaperIds(Schema):
    papers = List(String(), required=True)


class ChangedPapers(Schema):
    papers = List(String(), metadata=about("The ids of those that this request changed."))


@owner_route("GET", _INBOX)
@blueprint.input(HeldPageQuery, location="query", arg_name="query")
@blueprint.output(Inbox)
def get_inbox(library: StoredLibrary, list_id: str, query: Json) -> Json:
    """The papers that were sent and are not marked or cleared, newest edition first"""
    stored = lists.get_list(instance(), library.id, list_id).stored
    stored = editions.publish_if_due(instance(), stored)
    ranked = recommendations(instance(), library, stored, as_of=query["as_of"])
    found = inbox.get_inbox(instance(), ranked, stored, paging_of(query), query["as_of"])

    reply = page_json(found.page, as_of=ranked.as_of.isoformat())
    for item in reply["items"]:
        item.update(sent_at=found.sent_at[item["id"]], just_arrived=item["id"] in found.arrivals)
    status = {"next_edition_at": found.next_at, "waiting": found.waiting, "quiet": found.notice}
    return reply | status


@owner_route("POST", f"{_INBOX}/done")
@blueprint.input(PaperIds, arg_name="given")
@blueprint.output(ChangedPapers)
def clear_papers(library: StoredLibrary, list_id: str, given: Json) -> Json:
    """Clear papers from the inbox, which teaches the ranking nothing"""
    stored = lists.get_list(instance(), library.id, list_id).stored
    return {"papers": inbox.clear(instance(), stored, given["papers"])}


@owner_route("POST", f"{_INBOX}/undo")
@blueprint.input(PaperIds, arg_name="given")
@blueprint.output(ChangedPapers)
def restore_papers(library: StoredLibrary, list_id: str, given: Json) -> Json:
    """Put cleared papers back in the inbox"""
    stored = lists.get_list(instance(), library.id, list_id).stored
    return {"papers": inbox.restore(instance(), stored, given["papers"])}
