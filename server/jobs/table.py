"""The jobs. Each does what the database says is due, and is safe to run twice."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from server.instance import Instance
from server.services.catalog.sources import refresh_due_sources
from server.services.delivery.editions import publish_due_editions
from server.services.delivery.messages import send_due_messages
from server.services.watching import reread_changed_files
from server.zotero.sync.job import sync_due_accounts, sync_due_desktop


class Scope(Enum):
    SHARED = auto()  # any one worker runs it for everyone
    PROCESS = auto()  # it fills memory, so every process runs it
    MACHINE = auto()  # it reads files or Zotero on the machine of `bibscout serve`


@dataclass(frozen=True)
class Job:
    name: str  # queued jobs are stored under it, so it never changes
    run: Callable[[Instance], object]
    seconds: int  # between runs; short, because the wait does not count a laptop's sleep
    scope: Scope = Scope.SHARED
    in_refresh: bool = True  # whether `bibscout refresh` runs it
    seconds_after_error: int = 0


# On a full disk, each try would download a source again.
SOURCES = Job("refresh_due_sources", refresh_due_sources, 2, seconds_after_error=15)
EDITIONS = Job("publish_list", publish_due_editions, 3)
# `bibscout refresh` runs them in this order.
JOBS = (
    SOURCES,
    Job("reread_changed_files", reread_changed_files, 2, Scope.MACHINE),
    Job("sync_due_desktop", sync_due_desktop, 2, Scope.MACHINE),
    Job("sync_due_accounts", sync_due_accounts, 2),
    Job("follow_catalog", Instance.follow_catalog, 2, Scope.PROCESS, in_refresh=False),
    Job("embed_new_papers", Instance.embed_new_papers, 2, Scope.PROCESS),
    Job("make_maps", Instance.make_maps, 2, Scope.PROCESS, in_refresh=False),
    EDITIONS,
    Job("send_due_messages", send_due_messages, 5),
)
