import json
import resource
import subprocess
import sys

import pytest
from click.testing import CliRunner

from recommender import read_library
from server.cli import main
from tests.support import LIBRARY, WIDE_LIBRARY, bibscout, invented_papers, titles


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.bib").write_bytes(LIBRARY)
    return tmp_path / "mine.bib"


def ranked(*arguments):
    result = bibscout("rank", *arguments, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments):
    result = bibscout(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1
    return result.stderr


def test_three_titles_on_survival_analysis_find_the_competing_risks_abstract(real_data, mine):
    mine.write_text(
        "@article{a, title={Deep Learning for Survival Analysis}}\n"
        "@article{b, title={Regression Models for Censored Time-to-Event Data}}\n"
        "@article{c, title={Random Survival Forests}}\n"
    )
    hits = ranked(mine, "--catalog", real_data / "abstract-pages", "--top", "all")
    assert len(hits) == 49
    assert "competing risks" in hits[0]["abstract"]
    assert all(hit["title"].startswith("[Untitled abstract]") for hit in hits)
    assert not any(hit["authors"] or hit["url"] for hit in hits)


def test_json_has_the_documented_shape_and_is_the_same_each_time(mine):
    hits = ranked(mine, "--catalog", "sample", "--top", 3)
    assert [hit["rank"] for hit in hits] == [1, 2, 3]
    assert {"score", "title", "authors", "abstract", "url"} <= hits[0].keys()
    assert {"phrases", "similar_to", "authors"} <= hits[0]["reasons"].keys()
    assert ranked(mine, "--catalog", "sample", "--top", 3) == hits


def test_interests_are_listed_and_one_can_be_ranked_alone(mine):
    mine.write_bytes(WIDE_LIBRARY)
    listed = json.loads(
        bibscout("interests", mine, "--catalog", "sample", "--format", "json").stdout
    )
    name = next(one["name"] for one in listed if "graph" in one["name"])
    hits = ranked(mine, "--catalog", "sample", "--interest", "GRAPH", "--top", 3)
    assert {hit["interest"] for hit in hits} == {name}
    assert name in refusal("rank", mine, "--catalog", "sample", "--interest", "tea")


def test_a_changed_source_is_not_served_from_the_cache(mine, tmp_path):
    for title in ("One", "Two"):
        (tmp_path / "source.bib").write_text(f"@misc{{a, title = {{{title}}}}}")
        assert ranked(mine, "--catalog", tmp_path / "source.bib")[0]["title"] == title


def test_the_table_shows_brackets_as_text(mine):
    assert "[Invented sample] " in bibscout("rank", mine, "--catalog", "sample").stdout


def test_the_output_files_name_chooses_the_format(mine, tmp_path):
    bibscout("rank", mine, "--catalog", "sample", "-o", tmp_path / "best.bib")
    exported = titles(read_library(tmp_path / "best.bib").papers)
    assert exported == [hit["title"] for hit in ranked(mine, "--catalog", "sample")]


def test_a_full_disk_leaves_the_earlier_output_whole(mine, tmp_path):
    output = tmp_path / "out" / "best.bib"
    output.parent.mkdir()
    arguments = ["rank", mine, "--catalog", "sample", "-o", output]
    bibscout(*arguments)
    earlier = output.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(earlier) // 2, limits[1]))
    try:
        result = CliRunner().invoke(main, list(map(str, arguments)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "free some space" in result.stderr
    assert [path.read_bytes() for path in output.parent.iterdir()] == [earlier]


def test_an_output_keeps_its_link_and_its_permissions(mine, tmp_path):
    target, link = tmp_path / "thesis.bib", tmp_path / "link.bib"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    bibscout("rank", mine, "--catalog", "sample", "-o", link)
    assert link.is_symlink()
    assert read_library(target).papers
    assert target.stat().st_mode & 0o777 == 0o640


def test_only_a_librarys_name_is_expanded(mine, tmp_path, monkeypatch):
    """As on Windows, where no shell has expanded anything."""
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "best1.bib").write_text("kept")
    mine.rename(tmp_path / "mine[1].bib")
    bibscout("rank", "~/mine[1].b*", "--catalog", "sample", "-o", "~/best[1].bib")
    assert (tmp_path / "best1.bib").read_text() == "kept"
    assert read_library(tmp_path / "best[1].bib").papers


def test_the_library_is_never_overwritten(mine):
    assert "would be lost" in refusal("rank", mine, "--catalog", "sample", "-o", mine)
    assert mine.read_bytes() == LIBRARY


def test_rank_does_not_fall_back_on_the_sample(mine, start):
    assert start().catalog.latest().is_sample
    message = refusal("rank", mine)
    assert "BIBSCOUT_OFFLINE" in message
    assert "--catalog" in message


@pytest.mark.parametrize("options", [[], ["--catalog", "icml-2026"]])
def test_the_default_is_downloaded_once_with_progress(site, mine, data_dir, options):
    site.list_on_site(invented_papers())
    assert "Downloading icml-2026-abstracts.json" in bibscout("rank", mine, *options).stderr
    site.files.clear()
    assert len(ranked(mine, *options)) == 50
    assert (data_dir / "bibscout.sqlite").exists() == (not options)


def test_mistakes_are_one_sentence(mine, monkeypatch):
    assert "does not exist" in refusal("rank", mine.with_name("none.bib"))
    assert "icml-2026" in refusal("rank", mine, "--catalog", "icml2026")
    assert "not a valid URL" in refusal("rank", mine, "--catalog", "http://[::1/x.bib")
    monkeypatch.setenv("BIBSCOUT_SCHEDULE", "sometimes")
    assert "BIBSCOUT_SCHEDULE" in refusal("serve")


def test_inspect_reports_with_line_numbers(mine):
    mine.write_bytes(LIBRARY + b"@misc{untitled, year = 2020}\n@misc{x,, title={Slip}}\n" + LIBRARY)
    report = json.loads(bibscout("inspect", mine, "--format", "json").stdout)
    assert (len(report["entries"]), report["duplicates"]) == (4, 3)
    assert [note["line"] for note in report["skipped"] + report["repaired"]] == [6, 7]
    assert "“untitled” has no title" in bibscout("inspect", mine).stdout


def test_help_imports_nothing_slow():
    script = (
        "import sys, server.cli; server.cli.main(['--help'], standalone_mode=False); "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "sklearn", "scipy", "flask", "sqlalchemy"}.intersection(loaded)


def test_rank_takes_the_filters_of_a_list(tmp_path):
    (tmp_path / "mine.bib").write_bytes(LIBRARY)

    def rank(*flags):
        return bibscout(
            "rank", tmp_path / "mine.bib", "--catalog", "sample", "--format", "json", *flags
        )

    graphs = json.loads(rank("--require", "graph", "--exclude", "molecule OR molecular").stdout)
    texts = [(one["title"] + one["abstract"]).lower() for one in graphs]
    assert texts
    assert all("graph" in text and "molecul" not in text for text in texts)
    author = graphs[-1]["authors"][0]
    followed = rank("--follow", author, "--follow", "Nobody Atall")
    assert author in json.loads(followed.stdout)[0]["authors"]
    assert "no paper by “Nobody Atall”" in followed.stderr
    assert "ask for less" in rank("--require", "kettle").stderr
