"""Libraries that follow files on this machine, such as Better BibTeX's automatic export."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from recommender.errors import BibscoutError, UnreadableFileError
from recommender.reading.library import File, load_file, parse_library
from server.errors import StorageError
from server.instance import Instance
from server.services.delivery.editions import publish_first_edition, publish_library
from server.services.libraries import create_with_list, library_name
from server.services.versions import Editor
from server.store import versions, watches
from server.store.engine.database import NEW_LIBRARY
from server.store.libraries import Version
from server.store.watches import Watch

_log = logging.getLogger(__name__)

_SETTLE_SECONDS = 1


def check_files(instance: Instance, paths: Sequence[Path]) -> None:
    """Raise now what `watch_files` would, so that a failed start stores nothing."""
    if _watch_of(instance, paths) is None:
        parse_library(_load(_absolute(paths)))


def watch_files(instance: Instance, paths: Sequence[Path]) -> str:
    """The id of the library that follows these files, which is made if there is none."""
    if known := _watch_of(instance, paths):
        _check(instance, replace(known, problem=""), settle=0)
        return known.library_id
    names = _absolute(paths)
    stamp = _stamp(names)
    files = _load(names)
    content = parse_library(files)
    with instance.database.write(NEW_LIBRARY) as db:
        library, main_list = create_with_list(instance, db, library_name(files), content)
        watches.add_watch(db, Watch(library.id, names, stamp, problem=""))
    publish_first_edition(instance, main_list)
    return library.id


def reread_changed_files(instance: Instance) -> None:
    with instance.database.read() as db:
        found = watches.all_watches(db)
    for watch in found:
        _check(instance, watch, _SETTLE_SECONDS)


def _absolute(paths: Sequence[Path]) -> list[str]:
    """Absolute paths, with symbolic links left unresolved since they can be repointed."""
    return list(dict.fromkeys(str(path.expanduser().absolute()) for path in paths))


def _watch_of(instance: Instance, paths: Sequence[Path]) -> Watch | None:
    wanted = _resolved(_absolute(paths))
    with instance.database.read() as db:
        return next(
            (watch for watch in watches.all_watches(db) if _resolved(watch.paths) == wanted), None
        )


def _resolved(paths: list[str]) -> set[Path]:
    return {Path(path).resolve() for path in paths}


def _load(paths: list[str]) -> list[File]:
    return [load_file(Path(path)) for path in paths]


def _stamp(paths: list[str]) -> str:
    try:
        states = [Path(path).stat() for path in paths]
    except OSError:
        return "missing"
    return " ".join(f"{state.st_mtime_ns}/{state.st_size}" for state in states)


def _seconds_unchanged(paths: list[str]) -> float:
    try:
        return min(abs(time.time() - Path(path).stat().st_mtime) for path in paths)
    except OSError:
        return float("inf")


def _check(instance: Instance, watch: Watch, settle: float) -> None:
    stamp = _stamp(watch.paths)
    if stamp == watch.stamp or _seconds_unchanged(watch.paths) < settle:
        return
    try:
        files = _load(watch.paths)
    except UnreadableFileError as error:
        # Clear the stamp: the file can become readable again with the same size and time.
        _keep_last_good(instance, watch, "", error)
        return
    try:
        version = Version.of(library_name(files), parse_library(files))
        if _stamp(watch.paths) == stamp:  # or else it is being written
            _take(instance, replace(watch, stamp=stamp, problem=""), version)
    except StorageError:
        raise
    except BibscoutError as error:
        _keep_last_good(instance, watch, stamp, error)


def _take(instance: Instance, watch: Watch, version: Version) -> None:
    with instance.database.write(watch.library_id) as db:
        if watches.get_watch(db, watch.library_id) is None:  # it has ended meanwhile
            return
        watches.save_watch(db, watch)
        change = Editor(instance, db, watch.library_id).follow(version)
        pending = versions.get_pending(db, watch.library_id)
    if pending:
        _log.warning("%s; confirm or discard it on the Library page.", pending.reason)
    if change:
        publish_library(instance, watch.library_id)
        _log.info("Read %s again: %s entries.", version.name, f"{len(version.papers):,}")


def _keep_last_good(instance: Instance, watch: Watch, stamp: str, error: BibscoutError) -> None:
    changed = replace(watch, stamp=stamp, problem=f"{error} The last good library is in use.")
    if changed != watch:
        _log.warning("%s", changed.problem)
        with instance.database.write(watch.library_id) as db:
            watches.save_watch(db, changed)
