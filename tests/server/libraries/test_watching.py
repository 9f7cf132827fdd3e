import os
import time

import pytest

from benchmarks.bibliographies import zipped
from server.services.libraries import delete_library, overview
from server.services.watching import reread_changed_files, watch_files
from tests.support import LIBRARY, OTHER_LIBRARY


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.bib").write_bytes(LIBRARY)
    return tmp_path / "mine.bib"


@pytest.fixture
def after_writing(instance, file):
    library_id = watch_files(instance, [file])

    def after_writing(data, seconds_ago=5):
        if data is not None:
            file.write_bytes(data)
            os.utime(file, (time.time() - seconds_ago,) * 2)
        reread_changed_files(instance)
        found = overview(instance, library_id)
        return found.report["entries"], " ".join(found.problems)

    return after_writing


@pytest.mark.on_both_databases
def test_a_change_is_read_once_the_file_is_still(after_writing):
    assert after_writing(LIBRARY + OTHER_LIBRARY, seconds_ago=-0.5) == (3, "")
    assert after_writing(LIBRARY + OTHER_LIBRARY) == (4, "")


def test_a_zip_is_followed_and_a_half_written_one_keeps_the_last_good_library(after_writing):
    project = zipped({"main.tex": "", "a.bib": LIBRARY, "b.bib": OTHER_LIBRARY})
    entries, problem = after_writing(project[:-40])
    assert (entries, "cut off" in problem) == (3, True)
    assert after_writing(project) == (4, "")


def test_a_file_cut_anywhere_keeps_the_last_good_library(after_writing):
    for length in range(0, len(LIBRARY) - 1, 3):
        assert after_writing(LIBRARY[:length])[0] == 3, LIBRARY[:length]
    assert after_writing(LIBRARY + OTHER_LIBRARY) == (4, "")


def test_a_missing_file_is_reported_until_it_is_back(after_writing, file):
    away = file.rename(file.with_suffix(".away"))
    entries, problem = after_writing(None)
    assert entries == 3
    assert "does not exist" in problem
    away.rename(file)
    os.utime(file, (time.time() - 5,) * 2)
    assert after_writing(None) == (3, "")


def test_a_file_that_cannot_be_opened_keeps_the_library_also_at_a_start(instance, file):
    library_id = watch_files(instance, [file])
    file.unlink()
    file.mkdir()
    assert watch_files(instance, [file]) == library_id
    assert "last good library" in overview(instance, library_id).problems[0]


def test_deleting_the_library_ends_the_watch_and_spares_the_file(instance, file):
    library_id = watch_files(instance, [file])
    delete_library(instance, library_id)
    assert watch_files(instance, [file]) != library_id
