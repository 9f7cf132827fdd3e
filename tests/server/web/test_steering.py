import io
import re

import pytest

from tests.server.owner import Owner
from tests.server.web.reading_pages import link_on, press, text_of, titles_on
from tests.support import LIBRARY, OTHER_LIBRARY, WIDE_LIBRARY, invented_papers


def chips_on(page):
    return [text_of(chip) for chip in re.findall('class="chip level[^>]*>(.*?)</summary>', page)]


def levels(owner):
    return {one["name"]: one["level"] for one in owner.get("/interests")["items"]}


def test_the_first_upload_asks_once_and_can_be_skipped(client):
    file = (io.BytesIO(WIDE_LIBRARY), "mine.bib")
    welcome = press(client, client.get("/").text, "Rank the papers", file=file)
    best = re.findall(r"Best paper:</span> <a[^>]*>(.*?)</a>", welcome)
    skipped = client.get(link_on(welcome, "Skip this")).text
    assert len(titles_on(skipped)) == 20
    assert len(best) == len(chips_on(skipped)) > 1
    assert titles_on(skipped)[0] in map(text_of, best)


def test_the_answers_are_stored_together_or_not_at_all(client):
    owner = Owner(client)
    before = levels(owner)
    fields = list(
        dict.fromkeys(re.findall(r'name="(level-\w+)"', client.get(f"{owner.page}/welcome").text))
    )
    refused = owner.submit("/welcome", **{fields[0]: "off"}, words=["survival", "of the"])
    assert refused.status_code == 400
    assert 'value="of the"' in refused.text
    assert owner.submit("/welcome", **dict.fromkeys(fields, "off")).status_code == 400
    assert owner.submit("/welcome", **{fields[0]: "most"}).status_code == 400
    assert levels(owner) == before

    owner.submit("/welcome", **{fields[0]: "off"}, words=["survival analysis", ""])
    assert levels(owner) == before | {next(iter(before)): "off", "survival analysis": "more"}


@pytest.mark.parametrize("view", ["", "?view=all"])
def test_a_typed_interest_is_a_chip_that_changes_the_list_until_it_is_removed(client, view):
    owner = Owner(client, LIBRARY)
    before = client.get(owner.page + view).text
    assert "Survival" not in "".join(titles_on(before)[:5])

    raised = press(client, before, "More of it", words="survival analysis")
    assert chips_on(raised)[0] == "More: survival analysis"
    assert "Survival" in "".join(titles_on(raised)[:5])
    assert ("Sort by arrival" in raised) == bool(view)
    assert "Survival" in titles_on(client.get(link_on(raised, "Show its papers")).text)[0]

    lowered = press(client, raised, "Less", near="survival analysis")
    assert chips_on(lowered)[0] == "Less: survival analysis"
    assert "Survival" not in "".join(titles_on(lowered)[:5])
    for _ in range(2):  # a double click
        removed = press(client, lowered, "Remove")
        assert chips_on(removed) == chips_on(before)
        assert 'role="alert"' not in removed


def test_refused_words_stay_in_their_field(client):
    words = "kettles <b> " * 40
    page = press(client, client.get(Owner(client).page).text, "More of it", words=words)
    assert "too long" in page
    assert f'value="{words.replace("<b>", "&lt;b&gt;")}"' in page


def test_finding_interests_again_keeps_those_that_were_typed(client):
    owner = Owner(client)
    owner.submit("/interests", words="survival analysis", level="less")
    page = press(client, client.get(f"{owner.page}/about").text, "Find again")
    assert "found anew" in page
    assert levels(owner)["survival analysis"] == "less"


def test_add_keeps_the_entries_and_replace_asks_before_it_loses_them(client):
    owner = Owner(client, LIBRARY)
    page = client.get(f"{owner.page}/about").text
    asked = press(client, page, "Replace the library", text=OTHER_LIBRARY.decode())
    assert "lacks 3 of your 3 entries" in asked
    added = press(client, page, "Add to the library", file=(io.BytesIO(OTHER_LIBRARY), "a.bib"))
    assert "1 entry added, 0 removed" in text_of(added)

    versions = client.get(link_on(page, "go back to an earlier version")).text
    assert "3 entries read" in text_of(press(client, versions, "Go back to this"))


@pytest.mark.parametrize("form", [{"topics": "graph neural networks"}, {}])
def test_topics_that_are_added_become_interests_and_lose_nothing(client, form):
    owner = Owner(client, LIBRARY, **form)
    before, page = levels(owner), client.get(f"{owner.page}/about").text
    press(client, page, "Add to the library", text="survival analysis, protein design")
    assert levels(owner).keys() == {*before, "survival analysis", "protein design"}


def test_the_first_visit_has_the_best_twenty_for_the_answers(client):
    owner = Owner(client)
    before = titles_on(client.get(owner.page).text)
    owner.submit("/welcome", words="federated learning")
    new = titles_on(client.get(owner.page).text)
    assert new == owner.titles()[:20] == [entry.title for entry in owner.feed()] != before

    more = titles_on(press(client, client.get(owner.page).text, "Show more now"))
    assert more == owner.titles()[20:25] + new  # those that made room still come


def test_answering_again_later_brings_back_no_paper_that_was_cleared(client):
    owner = Owner(client)
    page = client.get(owner.page).text
    press(client, page, "Done with all")
    owner.submit("/welcome", words="federated learning")
    new = titles_on(client.get(owner.page).text)
    assert new
    assert set(new).isdisjoint(titles_on(page))


@pytest.mark.parametrize("button", ["Add to the library", "Replace the library"])
def test_a_file_after_topics_fills_new_and_only_replace_drops_the_topics(client, button):
    owner = Owner(client, topics="federated learning")
    page, is_kept = client.get(f"{owner.page}/about").text, button.startswith("Add")
    after = press(client, page, button, file=(io.BytesIO(LIBRARY), "mine.bib"))
    assert f"3 entries added, {0 if is_kept else 1} removed" in text_of(after)
    assert ("federated learning" in levels(owner)) == is_kept
    assert any("Federated" in title for title in titles_on(after)) == is_kept
    assert titles_on(after)[:3] == owner.titles()[:3]

    owner.ok("POST", "/undo")
    assert list(levels(owner)) == ["federated learning"]


def test_topics_that_get_a_file_beside_them_do_not_keep_its_papers_out_of_new(client):
    owner = Owner(client, topics="federated learning")
    page = client.get(f"{owner.page}/about").text
    after = press(client, page, "Add to the library", file=(io.BytesIO(WIDE_LIBRARY), "mine.bib"))
    assert titles_on(after)[:20] == owner.titles()[:20]


def test_topics_that_are_added_in_place_of_replacing_become_no_entries(client):
    owner = Owner(client, LIBRARY)
    page = client.get(f"{owner.page}/about").text
    asked = press(client, page, "Replace the library", text="survival analysis, protein design")
    assert "Only add what is new" in asked
    owner.submit("/confirm", add="yes", upload=re.search(r'name="upload" value="(\w+)', asked)[1])
    added = client.get(owner.page).text
    assert chips_on(added)[:2] == ["More: survival analysis", "More: protein design"]
    assert "Survival" in "".join(titles_on(added))
    assert "3 entries read" in text_of(client.get(f"{owner.page}/about").text)


@pytest.mark.parametrize("path", ["/welcome", "/interests"])
def test_a_list_of_subjects_is_several_interests_and_a_sentence_is_one(client, path):
    owner = Owner(client, LIBRARY)
    owner.ok("POST", "/interests", json={"text": "kettles, urns", "level": "less"})
    before, sentence = levels(owner), "How to train models on many phones, without their data"
    for words in ("survival analysis, GANs, and protein design", sentence, "Kettles, urns"):
        owner.submit(path, words=words)
    typed = ["survival analysis", "GANs", "protein design", sentence, "kettles, urns"]
    assert levels(owner) == before | dict.fromkeys(typed, "more")


def test_following_an_author_changes_no_count_of_good_matches_and_no_best_paper(client):
    owner = Owner(client, LIBRARY)
    strengths = {paper["title"]: paper["strength"] for paper in owner.papers()}
    good = sum(strength != "weak" for strength in strengths.values())
    weak = next(one for one in invented_papers() if strengths.get(one.title) == "weak")
    before = owner.get("/interests")["items"]
    main_list = owner.get("/lists")["items"][0]["links"]["list"]
    owner.ok("PATCH", main_list, json={"follow": [weak.authors[0].name]})

    assert owner.get("/interests")["items"] == before
    assert weak.title not in client.get(f"{owner.page}/about").text
    page = text_of(client.get(f"{owner.page}?view=all").text)
    assert f"{good} good matches among" in page
    assert re.search(rf"All {good} good matches, and \d+ by authors you follow", page)


def test_an_interest_without_good_matches_has_no_best_paper(client):
    owner = Owner(client, b"@misc{a, title = {Learning the Spectra of Distant Quasars}}")
    welcome = client.get(f"{owner.page}/welcome").text
    assert ("Best paper" in welcome, "Nearest paper, a weak match" in welcome) == (False, True)


def test_the_list_says_how_many_papers_an_interest_that_is_off_hides(client):
    owner = Owner(client)
    before = len(owner.papers())
    owner.submit("/interests", interest=owner.interest("graph")["id"], level="off")
    page = text_of(client.get(f"{owner.page}?view=all").text)
    assert f"Interests that are off hide {before - len(owner.papers())}." in page
