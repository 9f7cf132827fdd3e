"""The plan for a conference: its page, API, files and command."""

import json
import re
from datetime import UTC, datetime
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

import lxml.html
import pytest
import vobject
from markupsafe import escape

from server.services.refreshing import load_source
from tests.server.owner import Owner
from tests.support import WIDE_LIBRARY, bibscout, invented_papers, schedule_rows

PAPERS = invented_papers()
SEOUL = ZoneInfo("Asia/Seoul")


@pytest.fixture
def publish(site, instance):
    def publish(rows):
        site.list_rows(rows)
        load_source(instance, "icml-2026")

    return publish


@pytest.fixture
def owner(client, publish):
    publish(schedule_rows(PAPERS))
    return Owner(client)


def publish_without_slots(publish, titles):
    publish(schedule_rows(sorted(PAPERS, key=lambda paper: paper.title in titles)))


def sessions(owner):
    return {session["name"]: session for session in owner.get("/plan")["sessions"]}


def ids(papers):
    return {paper["id"] for paper in papers}


def listed_in(owner, name):
    """The session's papers, in the order of the main list."""
    return [one for one in owner.papers() if name in (slot["session"] for slot in one["slots"])]


def events(text):
    return {event.uid.value: event for event in vobject.readOne(text).vevent_list}


def test_the_plan_is_offered_only_when_a_source_has_a_schedule(client, publish, clock):
    clock.set(datetime(2026, 7, 1, tzinfo=UTC))
    owner = Owner(client)
    assert ">Plan</a>" not in client.get(owner.page).text
    assert "No source has a schedule" in owner.call("GET", "/plan").json["error"]["message"]
    before = ids(owner.papers())
    publish(schedule_rows(PAPERS))
    page = client.get(owner.page).text
    assert ">Plan</a>" in page
    assert "Poster Session 1 · Tue 7 Jul, 10:30–12:15 (Asia/Seoul) · board #" in page
    assert ids(owner.papers()) == before


def test_a_poster_session_has_the_saved_papers_and_the_best_others_in_board_order(owner):
    ranked = listed_in(owner, "Poster Session 1")
    session = sessions(owner)["Poster Session 1"]
    assert session["start"] == "2026-07-07T10:30:00+09:00"
    assert ids(session["papers"]) == ids(ranked[:10])
    boards = [int(paper["board"][1:]) for paper in session["papers"]]
    assert boards == sorted(boards) != sorted(boards, key=str)

    for paper, state in zip(ranked[-2:], ("saved", "read"), strict=True):
        owner.mark(paper, state=state)
    owner.mark(ranked[0], state="dismissed")
    best = listed_in(owner, "Poster Session 1")[:1]
    for top, expected in [(3, best + ranked[-2:]), (1, ranked[-2:])]:
        owner.ok("PATCH", "/plan", json={"top": top})
        assert ids(sessions(owner)["Poster Session 1"]["papers"]) == ids(expected)


def test_good_papers_with_no_slot_are_listed_apart(owner, publish):
    publish_without_slots(publish, owner.titles()[:3])
    good = [one for one in owner.papers() if not one["slots"] and one["strength"] != "weak"]
    assert ids(owner.get("/plan")["unscheduled"]) == ids(good) != set()


def test_the_best_room_follows_scores_and_then_saves_and_clashes_are_named(owner):
    def orals():
        return [one for one in owner.get("/plan")["sessions"] if one["kind"] == "oral"]

    def talks(name):
        return sorted(listed_in(owner, name), key=lambda paper: paper["slots"][-1]["start"])

    best, other = sorted(["Oral 1A", "Oral 1B"], key=lambda n: -sum(p["score"] for p in talks(n)))
    assert [(one["name"], one["other_rooms"]) for one in orals()] == [(best, [other])]
    here, there = talks(best), talks(other)
    for paper in (there[0], there[1], here[0]):
        owner.mark(paper, state="saved")
    first, second = orals()
    assert [(one["name"], one["best_room"]) for one in orals()] == [(other, True), (best, False)]
    assert [paper["clashes"] for paper in first["papers"]] == [[here[0]["id"]], [], []]
    assert [paper["clashes"] for paper in second["papers"]] == [[there[0]["id"]]]
    assert owner.client.get(f"{owner.page}/plan").text.count("Clashes with") == 2

    owner.mark(here[0], state=None)
    owner.mark(here[2], state="saved")  # which takes the place of the suggestion at its time
    assert [ids(one["papers"]) for one in orals()] == [ids(there[:2]), ids(here[2:])]


@pytest.mark.parametrize(("day", "is_over"), [(7, False), (9, True)])
def test_the_plan_says_when_the_conference_is_over(owner, clock, day, is_over):
    clock.set(datetime(2026, 7, day, tzinfo=UTC))
    assert ("ICML 2026 is over" in owner.client.get(f"{owner.page}/plan").text) == is_over


def test_a_chosen_zone_is_kept_and_named_and_a_wrong_choice_changes_nothing(owner):
    owner.submit("/plan", zone="europe/paris", top="4")
    for wrong in ({"zone": "../x"}, {"top": 0}, {"top": 10**30}, {"city": "Paris"}):
        assert owner.call("PATCH", "/plan", json={"top": 9} | wrong).status_code == 400
    owner.submit("/plan", top="many")
    page = owner.client.get(f"{owner.page}/plan").text
    assert "Nothing was changed" in page
    assert "Times are in Europe/Paris. The venue is in Asia/Seoul." in page
    session = sessions(owner)["Poster Session 1"]
    assert (session["start"], len(session["papers"])) == ("2026-07-07T03:30:00+02:00", 4)


def in_two_cities():
    rows = schedule_rows(PAPERS)
    for row in rows:
        if row.get("session", "").startswith("Poster"):
            row["session"] = f"{'Paris' if row['id'] % 2 else 'Mexico City'} {row['session']}"
    return rows


def test_with_several_cities_the_plan_asks_which(owner, publish):
    publish(in_two_cities())
    plan = owner.get("/plan")
    assert (plan["cities"], plan["sessions"]) == (["Mexico City", "Paris"], [])
    assert "Which is yours?" in owner.client.get(f"{owner.page}/plan").text
    assert "several cities" in owner.call("GET", "/plan/export").json["error"]["message"]
    owner.submit("/plan", city="Paris")
    plan = owner.get("/plan")
    assert plan["zone"] == "Europe/Paris"
    assert {one["name"].split()[0] for one in plan["sessions"]} == {"Paris", "Oral"}
    assert "Mexico City" in json.dumps(plan["unscheduled"])


@pytest.mark.on_both_databases
def test_a_subscribed_calendar_follows_the_plan_and_keeps_its_uids(owner, publish):
    url = owner.ok("POST", "/plan/calendar")["calendar_url"]
    stranger = owner.client.application.test_client()
    before = events(stranger.get(url).text)
    assert before.keys() == events(owner.call("GET", "/plan/export").text).keys()
    assert len(before) == 2 + 3
    [uid] = (uid for uid in before if before[uid].summary.value == "ICML 2026: Poster Session 1")
    assert before[uid].dtstart.value == datetime(2026, 7, 7, 10, 30, tzinfo=SEOUL)
    assert before[uid].description.value.splitlines()[:-1] == [
        f"{one['board']} {one['title']}" for one in sessions(owner)["Poster Session 1"]["papers"]
    ]

    last = listed_in(owner, "Poster Session 1")[-1]
    owner.mark(last, note="SECRET")
    publish(json.loads(json.dumps(schedule_rows(PAPERS)).replace("T20:15", "T20:45")))
    text = stranger.get(url).text
    assert f"{last['title']} (saved)" in events(text)[uid].description.value
    assert events(text)[uid].dtend.value == datetime(2026, 7, 7, 12, 45, tzinfo=SEOUL)
    assert "SECRET" not in text

    replaced = owner.ok("POST", "/plan/calendar")["calendar_url"]
    assert [stranger.get(one).status_code for one in (url, replaced)] == [404, 200]


def test_a_sources_text_stays_text_and_the_file_needs_no_network(owner, publish):
    rows, name = schedule_rows(PAPERS), 'Tea; "hot", 1 < 2 & 차 END:VEVENT'
    publish([row | {"room_name": name} for row in rows])
    calendar = events(owner.call("GET", "/plan/export?format=ics").text)
    assert {event.location.value for event in calendar.values()} == {name}
    file = owner.client.get(f"{owner.page}/plan/export?format=html").text
    assert "1 &lt; 2 &amp; 차" in file
    assert not re.search(r"<script|<link|src=|url\(|href=\"/", file)
    for paper in sessions(owner)["Poster Session 1"]["papers"]:
        assert paper["abstract"][-20:].rpartition("'")[2] in file


def test_the_command_plans_as_the_service_does(owner, tmp_path):
    library = tmp_path / "mine.bib"
    library.write_bytes(WIDE_LIBRARY)

    def boards(planned):
        return [
            (
                one["name"],
                one["start"],
                [(p["board"], p["rank"], p["title"]) for p in one["papers"]],
            )
            for one in planned
        ]

    printed = json.loads(bibscout("plan", library, "--format", "json").stdout)
    assert boards(printed) == boards(owner.get("/plan")["sessions"])
    bibscout("plan", library, "--catalog", "icml-2026", "-o", tmp_path / "plan.ics")
    written = events((tmp_path / "plan.ics").read_text(encoding="utf-8"))
    assert written.keys() == events(owner.call("GET", "/plan/export").text).keys()


def test_the_command_asks_for_the_city_and_for_an_unknown_zone(tmp_path):
    library, listing = tmp_path / "mine.bib", tmp_path / "neurips-2040-orals-posters.json"
    library.write_bytes(WIDE_LIBRARY)
    listing.write_text(json.dumps({"results": in_two_cities()}).replace("Paris", "Atlantis"))
    asked = bibscout("plan", library, "--catalog", listing)
    assert (asked.returncode, "Atlantis or Mexico City with --city" in asked.stderr) == (1, True)
    planned = bibscout("plan", library, "--catalog", listing, "--city", "atlantis")
    assert "Times are in UTC" in planned.stdout
    assert "Tue 7 Jul, 01:30–03:15 · Atlantis Poster Session 1" in planned.stdout
    assert "--zone" in planned.stderr


@pytest.mark.parametrize(
    ("command", "name"), [("rank", "a.ics"), ("digest", "a.pdf"), ("plan", "a.bib")]
)
def test_an_extension_that_cannot_be_written_is_refused_at_once(tmp_path, command, name):
    result = bibscout(command, tmp_path / "missing.bib", "-o", tmp_path / name)
    assert (result.returncode, f"cannot write a {name[1:]} file" in result.stderr) == (1, True)
    assert not list(tmp_path.iterdir())


def test_on_a_phone_a_tick_shows_at_the_talk_and_at_the_poster(owner, serve, browser):
    talk = next(one for one in sessions(owner).values() if one["kind"] == "oral")["papers"][0]
    owner.mark(talk, state="saved")
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.goto(f"{serve().url}/open/{owner.token}")
    page.goto(urljoin(page.url, f"{owner.page}/plan"))
    page.locator(f"#paper-{talk['id']} [data-mark=read]").click()
    page.locator(f"[data-paper='{talk['id']}'][data-state=read]").nth(1).wait_for()
    assert owner.get(f"/papers/{talk['id']}")["mark"]["state"] == "read"
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_talks_that_run_into_a_poster_session_say_so(owner, publish):
    assert "Overlaps" not in owner.client.get(f"{owner.page}/plan").text
    rows = schedule_rows(PAPERS)
    for row in rows[:25]:
        row["starttime"] = "2026-07-06T17:30:00-07:00"
    publish(rows)
    for path in ("/plan", "/plan/export?format=html"):
        page = owner.client.get(owner.page + path).text
        assert page.count("Overlaps Poster Session 1, 09:30–09:45.") == 1


def test_weak_matches_take_no_place_among_the_papers_with_no_slot(owner, publish):
    publish_without_slots(publish, owner.titles()[:3])
    good = [one for one in owner.papers() if not one["slots"] and one["strength"] != "weak"]
    for top in (len(good), 1):
        assert ids(owner.ok("PATCH", "/plan", json={"top": top})["unscheduled"]) == ids(good[:top])


def test_the_page_gives_each_suggestion_the_strength_and_interest_of_its_card(owner):
    page = owner.client.get(f"{owner.page}/plan").text
    planned = [paper for session in sessions(owner).values() for paper in session["papers"]]
    shown = re.findall(r'strength (\w+)">\w+ match</span> <span class="reason">([^<]*)', page)
    assert set(shown) >= {
        (one["strength"], "" if one["strength"] == "weak" else one["interest"]) for one in planned
    }


def test_a_reload_keeps_the_plan_as_it_was_and_shows_the_new_marks(owner):
    def shown(address):
        page = owner.client.get(address).text
        return re.findall(r'data-paper="(\w+)" data-state="(\w*)"', page)

    saved = listed_in(owner, "Poster Session 1")[-1]
    owner.mark(saved, state="saved")
    page = owner.client.get(f"{owner.page}/plan").text
    address = re.search(r'data-address="([^"]+)', page)[1]
    before = shown(address)
    talks = next(one for one in sessions(owner).values() if one["kind"] == "oral")["papers"]
    for talk in talks:
        owner.mark(talk, state="dismissed")
    owner.mark(saved, state=None)
    assert shown(address) == [(id_, "dismissed" * (id_ in ids(talks))) for id_, _ in before]
    assert not ids(talks) & {id_ for id_, _ in shown(f"{owner.page}/plan")}
    file = owner.client.get(address.replace("/plan?", "/plan/export?format=html&")).text
    assert [talk["title"] in file for talk in talks] == [False] * 3


def talks_of(owner, name):
    plan = owner.get("/plan")
    rooms = plan["sessions"] + plan["other_sessions"]
    return [one for one in rooms if one["name"] == name][-1]["papers"]


def best_rooms(owner):
    return [name for name, one in sessions(owner).items() if one["best_room"]]


def held_address(owner):
    return re.search(r'data-address="([^"]+)', owner.client.get(f"{owner.page}/plan").text)[1]


def test_the_files_name_the_room_of_the_page_after_marking(owner):
    [room], address = best_rooms(owner), held_address(owner)
    talks = talks_of(owner, room)
    for talk in talks[1:]:
        owner.mark(talk, state="dismissed")
    [other] = owner.get("/plan")["other_sessions"] if best_rooms(owner) == [room] else [None]
    elsewhere = (other or sessions(owner)[best_rooms(owner)[0]])["papers"][-1]
    owner.mark(elsewhere, state="saved")
    assert best_rooms(owner) != [room]
    calendar = owner.client.get(address.replace("/plan?", "/plan/export?format=ics&")).text
    titles = {event.summary.value for event in events(calendar).values()}
    assert {one for one in titles if not one.startswith("ICML")} == {
        talks[0]["title"],
        elsewhere["title"],
    }


def test_no_room_of_weak_matches_is_offered_but_any_can_be_chosen(owner):
    for name in ("Oral 1A", "Oral 1B"):
        for talk in talks_of(owner, name):
            if talk["strength"] != "weak":
                owner.mark(talk, state="dismissed")
    while best_rooms(owner):  # the marks have made others good
        owner.mark(talks_of(owner, best_rooms(owner)[0])[0], state="dismissed")
    assert {one["kind"] for one in sessions(owner).values()} == {"poster"}
    page = owner.client.get(f"{owner.page}/plan").text
    assert all(escape(talk["title"]) in page for talk in talks_of(owner, "Oral 1B"))

    for room in ("Oral 1A", "Oral 1B"):
        owner.submit("/plan", room=room)
        assert best_rooms(owner) == owner.get("/plan")["rooms"] == [room]
    assert owner.call("PATCH", "/plan", json={"rooms": ["Oral 9Z"]}).status_code == 400
    owner.submit("/plan", leave="Oral 1B")
    assert best_rooms(owner) == []


def test_a_talk_that_was_read_is_no_saved_talk(owner):
    [room] = best_rooms(owner)
    [other] = owner.get("/plan")["other_sessions"]
    owner.mark(talks_of(owner, room)[0], state="saved")
    for talk in other["papers"]:
        owner.mark(talk, state="read")
    assert [name for name in sessions(owner) if name.startswith("Oral")] == [room]
    assert "Clashes" not in owner.client.get(f"{owner.page}/plan").text


def test_taking_back_seen_returns_to_the_mark_before(owner):
    saved, suggested = sessions(owner)["Poster Session 1"]["papers"][:2]
    owner.mark(saved, state="saved")
    for paper in (saved, suggested):
        owner.mark(paper, state="read")
    page = lxml.html.fromstring(owner.client.get(f"{owner.page}/plan").text)
    button = '//*[@id="paper-{}"]//button[@data-mark="read"]/@value'
    assert [page.xpath(button.format(one["id"])) for one in (saved, suggested)] == [["saved"], [""]]


def test_the_librarys_own_papers_are_in_the_plan(client, publish, tmp_path):
    publish(schedule_rows(PAPERS))
    talk = talks_of(Owner(client), "Oral 1B")[0]
    library = tmp_path / "mine.bib"
    authors = " and ".join(talk["authors"])
    entry = f"@misc{{own, title={{{talk['title']}}}, author={{{authors}}}}}"
    library.write_bytes(WIDE_LIBRARY + entry.encode())
    printed = json.loads(bibscout("plan", library, "--top", 1, "--format", "json").stdout)
    for planned in (printed, Owner(client, library.read_bytes()).get("/plan")["sessions"]):
        own = [(s["kind"], p["title"]) for s in planned for p in s["papers"] if p["owned"]]
        assert sorted(own) == [("oral", talk["title"]), ("poster", talk["title"])]


def test_asking_again_for_a_calendar_address_keeps_the_one_that_is_subscribed_to(owner):
    def address(**form):
        owner.submit("/plan/calendar", **form)
        return owner.get("/plan")["calendar_url"]

    assert address() == address() != address(replace="yes")
    assert 'name="replace"' in owner.client.get(f"{owner.page}/plan").text
