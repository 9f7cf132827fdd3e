"""Libraries that follow files on this machine, such as Better BibTeX's automatic export."""

import hashlib
import logging
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from recommender.errors import BibscoutError, UnreadableFileError
from recommender.reading.files import Folder, InaccessibleFileError
from recommender.reading.library import Library, parse_files
from server.errors import StorageError
from server.instance import Instance
from server.services.editions import publish_if_due, publish_library
from server.services.imports import without_imports
from server.services.libraries import create_with_list, library_name
from server.services.look_ups import RememberedLookUps, is_reference, load_arguments
from server.services.versions import Editor
from server.store import catalog, versions
from server.store.engine.database import NEW_LIBRARY
from server.store.libraries import Version
from server.store.versions import Watch

_log = logging.getLogger(__name__)

_SETTLE_SECONDS = 1


def check_files(instance: Instance, paths: Sequence[str | Path]) -> None:
    """Raise now what `watch_files` would, so that a failed start stores nothing."""
    if _watch_of(instance, paths) is None:
        _read(instance, _absolute(paths))


def watch_files(instance: Instance, paths: Sequence[str | Path]) -> str:
    """The id of the library that follows these files, which is made if there is none."""
    if known := _watch_of(instance, paths):
        _check(instance, replace(known, problem=""), settle=0)
        return known.library_id
    names = _absolute(paths)
    stamp = _stamp(names)
    content = _read(instance, names)
    stamp += _retry_mark(instance) if content.failed_look_ups else ""
    with instance.database.write(NEW_LIBRARY) as db:
        library, main_list = create_with_list(instance, db, _name(names), content)
        versions.add_watch(db, Watch(library.id, names, stamp, problem=""))
    publish_if_due(instance, main_list)
    return library.id


def reread_changed_files(instance: Instance) -> None:
    with instance.database.read() as db:
        found = versions.all_watches(db)
    for watch in found:
        _check(instance, watch, _SETTLE_SECONDS)


def _absolute(paths: Sequence[str | Path]) -> list[str]:
    """Absolute paths, with symbolic links left unresolved since they can be repointed."""
    names = map(str, paths)
    absolute = (
        one if is_reference(one) else str(Path(one).expanduser().absolute()) for one in names
    )
    return list(dict.fromkeys(absolute))


def _watch_of(instance: Instance, paths: Sequence[str | Path]) -> Watch | None:
    wanted = _resolved(_absolute(paths))
    with instance.database.read() as db:
        return next(
            (watch for watch in versions.all_watches(db) if _resolved(watch.paths) == wanted), None
        )


def _resolved(paths: list[str]) -> set[str]:
    return {path if is_reference(path) else os.path.realpath(path) for path in paths}


def _read(instance: Instance, paths: list[str]) -> Library:
    return RememberedLookUps(instance).library(parse_files(load_arguments(paths)))


def _name(paths: list[str]) -> str:
    return library_name([path if is_reference(path) else Path(path).name for path in paths])


def _states(paths: list[str]) -> list[os.stat_result]:
    """Those of the files, and of the files in the folders. Empty if one cannot be reached."""
    states = []
    try:
        for path in (Path(path) for path in paths if not is_reference(path)):
            files = [path / name for name in Folder(path).paths()] if path.is_dir() else [path]
            states += [file.stat() for file in sorted(files)]
    except (OSError, UnreadableFileError):
        return []
    return states


def _stamp(paths: list[str]) -> str:
    parts = [f"{state.st_mtime_ns}/{state.st_size}" for state in _states(paths)]
    stamp = " ".join(parts) or "missing"
    return stamp if len(parts) <= len(paths) else hashlib.sha256(stamp.encode()).hexdigest()


def _retry_mark(instance: Instance) -> str:
    """It changes when a failed look-up is worth another try: each hour, and with the catalogue."""
    with instance.database.read() as db:
        return f" {instance.now():%F %H} {catalog.get_state(db).version}"


def _seconds_unchanged(paths: list[str]) -> float:
    ages = (abs(time.time() - state.st_mtime) for state in _states(paths))
    return min(ages, default=float("inf"))


def _check(instance: Instance, watch: Watch, settle: float) -> None:
    stamp, retry = _stamp(watch.paths), _retry_mark(instance)
    if watch.stamp in {stamp, stamp + retry} or _seconds_unchanged(watch.paths) < settle:
        return
    try:
        content = _read(instance, watch.paths)
        if _stamp(watch.paths) == stamp:  # or else it is being written
            stamp += retry if content.failed_look_ups else ""
            own = without_imports(instance, watch.library_id, content, is_file=True)
            version = Version.of(_name(watch.paths), own)
            _take(instance, replace(watch, stamp=stamp, problem=""), version)
    except StorageError:
        raise
    except InaccessibleFileError as error:
        # Clear the stamp: the file can become readable again with the same size and time.
        _keep_last_good(instance, watch, "", error)
    except BibscoutError as error:
        _keep_last_good(instance, watch, stamp + retry, error)


def _take(instance: Instance, watch: Watch, version: Version) -> None:
    with instance.database.write(watch.library_id) as db:
        if versions.get_watch(db, watch.library_id) is None:  # it has ended meanwhile
            return
        versions.save_watch(db, watch)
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
            versions.save_watch(db, changed)
