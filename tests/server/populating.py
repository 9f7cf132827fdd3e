"""A library that uses every feature, so that every table has rows of it."""

from recommender.conference.plan import PlanChoices
from server.services.recipients import add_recipients
from server.store.plans import StoredPlan, save_plan
from server.web.app import create_app
from server.zotero.accounts import connect, last_account_of, start_writing_back
from server.zotero.sync import sync_due_accounts
from tests.server.owner import Owner
from tests.support import read
from tests.zotero_stand_in import KEY, USER


def populate(instance, zotero, entries):
    owner = Owner(create_app(instance).test_client(), entries)
    main = owner.get("/lists")["items"][0]["id"]
    add_recipients(instance, main, "json://hook.invalid/token", is_operator=True)
    assert owner.ok("POST", f"/lists/{main}/editions")["items"]  # its message waits

    thesis = zotero.personal.add_collection("Thesis")
    for number, entry in enumerate(read(entries).papers):
        zotero.personal.add(entry.title, collections=[thesis] * (number < 4))
    connect(instance, owner.id, KEY, USER)
    assert sync_due_accounts(instance) == []

    saved, finished, dismissed = owner.papers()[:3]
    owner.mark(saved, note="Ask Zoë about\nthe kettles")
    owner.mark(finished, state="read")
    owner.mark(dismissed, state="read")
    owner.mark(dismissed, state="dismissed")
    start_writing_back(instance, last_account_of(instance, owner.id), "")
    assert sync_due_accounts(instance) == []

    topic = owner.interest("graph")["name"]
    owner.ok("PATCH", "/interests", json={"interest": topic, "name": "Chapter 3"})
    owner.ok("PATCH", "/interests", json={"interest": "Thesis", "muted": True})
    owner.new_list(
        interest="Chapter 3", sources=["icml-2026"], require=["graph"], exclude=["kettle"],
        follow=["Osa Tarnwick"], repeats=True, edition_size=2, schedule="mon 09:30",
        zone="Asia/Tokyo",
    )  # fmt: skip
    owner.new_list(name="Quiet", require=["kettle"])
    owner.ok("PATCH", f"/lists/{main}", json={"exclude": ["teapot"]})
    assert owner.call("GET", "/export").status_code == 200
    owner.ok("PUT", f"/lists/{main}/share", json={})
    owner.ok("PUT", "/reading-list/share", json={"title": "Journal club", "show_private": True})
    owner.upload(b"@misc{a, title = {Survival Analysis}}", "/selection")
    owner.ok("POST", "/entries", data={"text": "@misc{late, title = {A Late Addition}}"})
    owner.ok("POST", "/undo")
    assert owner.call("PUT", data={"topics": "unconfirmed topics"}).status_code == 409
    with instance.database.write(owner.id) as db:
        plan = StoredPlan(PlanChoices(zone="Asia/Tokyo", top=4), f"calendar-{owner.id}")
        save_plan(db, owner.id, "ICML 2026", plan)
    owner.feed()
    return owner
