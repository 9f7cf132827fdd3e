import assert from "node:assert/strict";
import { test } from "node:test";

import { TITLES, inUse, lastSent, uploads } from "./support.mjs";

const RECOMMENDATIONS = "bibscout recommendations";
const titles = (items) => items.map((item) => item.fields.title);

async function best(library, top, more = "") {
  return library.ask(`/export?format=csl-json&top=${top}${more}`);
}

test("recommendations arrive in order with their reasons, and only once", async (t) => {
  const { zotero, library } = await inUse(t);
  await zotero.set("top", 5);
  await Promise.all([zotero.choose("Import Top"), zotero.choose("Import Top")]);

  const [expected, items] = [await best(library, 5), zotero.itemsIn(RECOMMENDATIONS)];
  assert.deepEqual(titles(items), expected.map((one) => one.title));
  assert.equal(items[0].itemType, "conferencePaper");
  assert.equal(items[0].fields.abstractNote, expected[0].abstract);
  assert.equal(items[0].creators[0].lastName, expected[0].author[0].family);
  assert.match(zotero.data.items.findLast((one) => one.parentID === items[0].id).note, /rank 1\./);
  assert.equal(zotero.data.items.length, 3 + 5 * 3); // each with a link and a note
  assert.deepEqual(zotero.notices.slice(-2), [
    `Imported 5 new papers into “${RECOMMENDATIONS}”.`,
    `Imported 0 new papers into “${RECOMMENDATIONS}”. You already had 5.`,
  ]);
});

test("an import has a link to its PDF, and nothing in Extra", async (t) => {
  const { zotero, library } = await inUse(t);
  const [entry] = await best(library, 1);
  const url = "https://example.org/kettles.pdf";
  zotero.network.intercept = () => Response.json([{ ...entry, custom: { "pdf-url": url } }]);
  await zotero.choose("Import Top");
  const [item] = zotero.itemsIn(RECOMMENDATIONS);
  const children = zotero.data.items.filter((child) => child.parentID === item.id);
  assert.deepEqual(children.map((child) => child.itemType), ["attachment", "note"]);
  assert.equal(children[0].fields.url, url);
  assert.match(entry.note, /rank 1/);
  assert.equal(item.fields.extra, undefined);
});

test("a paper is known again by its DOI, address, arXiv id or title", async (t) => {
  const { zotero } = await inUse(t);
  const by = (lastName) => ({ creators: [{ creatorType: "author", firstName: "A.", lastName }] });
  const mine = [
    await zotero.addItem({ title: "First", DOI: "https://doi.org/10.1234/ABC" }),
    await zotero.addItem({ title: "Second", url: "http://www.example.org/forum?id=b" }),
    await zotero.addItem({ title: "Third", archiveID: "arXiv:2105.01234" }, { type: "preprint" }),
    await zotero.addItem({ title: "<i>Naïve</i> tea-leaf reading: a study." }),
    await zotero.addItem({ title: "Deep Tea" }, by("Tarn")),
    await zotero.addItem({ title: "Old", extra: "arXiv: cs.LG/0503050" }),
  ];
  const entries = [
    { title: "One", DOI: "10.1234/abc" },
    { title: "Two", URL: "https://example.org/forum?id=b" },
    { title: "Three", URL: "https://arxiv.org/pdf/2105.01234v2" },
    { title: "Naive Tea Leaf Reading — A Study" },
    { title: "Deep Tea", author: [{ family: "Tarn", given: "Ann" }] },
    { title: "Older", URL: "https://arxiv.org/abs/cs/0503050v1" },
    { title: "Deep Tea", author: [{ family: "Wick", given: "Bo" }] },
    { title: "Another", URL: "https://example.org/forum?id=B" },
  ].map((one) => ({ type: "article", ...one }));
  zotero.network.intercept = () => Response.json(entries);
  await zotero.choose("Import Top");
  const items = zotero.itemsIn(RECOMMENDATIONS);
  assert.deepEqual(titles(items), [...titles(mine), "Deep Tea", "Another"]);
  assert.ok(mine.every((item) => items.includes(item) && !item.modified));
});

test("an import that was put in the trash stays there", async (t) => {
  const { zotero } = await inUse(t);
  await zotero.set("top", 2);
  await zotero.choose("Import Top");
  zotero.itemsIn(RECOMMENDATIONS)[0].deleted = true;
  await zotero.choose("Import Top");
  assert.match(zotero.notices.at(-1), /0 new papers.*had 1\. Left 1 in the trash/);
});

test("an import is sent back only once it is filed, and the user's own paper always", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  await zotero.set("top", 3);
  await zotero.choose("Import Top");
  const [kept, removed] = zotero.itemsIn(RECOMMENDATIONS);
  papers[0].addToCollection(kept.collections[0]);
  removed.collections = [];
  await zotero.clock.pass(30);
  assert.equal(uploads(zotero).length, 1);

  kept.addToCollection((await zotero.addCollection("Keep")).id);
  await zotero.clock.pass(30);
  assert.deepEqual(
    lastSent(zotero).map((entry) => [entry.title, entry.custom.groups]),
    [...TITLES.map((title) => [title, []]), [kept.fields.title, ["Keep"]]],
  );
  assert.equal((await library.ask("/recommendations")).owned, 1);
});

test("a collection has its own recommendations, while the whole library is sent", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  const collection = await zotero.addCollection("Graphs & more");
  zotero.selected.rows = [collection];
  await zotero.set("top", 3);
  await zotero.choose("Import Recommendations for");
  assert.match(zotero.alerts.pop(), /holds no papers to go by/);

  papers[2].addToCollection(collection.id);
  await zotero.choose("Import Recommendations for");
  collection.name = "Renamed";
  const expected = await best(library, 3, "&interest=Graphs%20%26%20more");
  assert.notDeepEqual(expected, await best(library, 3));
  assert.deepEqual(titles(zotero.itemsIn("Graphs & more")), expected.map((one) => one.title));
  await zotero.choose("Send This Library");
  assert.equal(await library.size(), 3);
});

test("a collection that is not sent is not even named to the server", async (t) => {
  const { zotero, papers } = await inUse(t);
  const [sent, other] = [await zotero.addCollection("Sent"), await zotero.addCollection("PRIVATE")];
  papers[0].addToCollection(sent.id);
  papers[1].addToCollection(other.id);
  zotero.selected.rows = [sent];
  await zotero.choose("Send Only This Collection");
  zotero.selected.rows = [other];
  await zotero.choose("Subscribe to a Feed for");
  assert.match(zotero.alerts.pop(), /not part of what is sent/);
  assert.doesNotMatch(JSON.stringify(zotero.network.requests), /PRIVATE/);
});

test("subscribing twice makes one feed, which has papers", async (t) => {
  const { zotero } = await inUse(t);
  await zotero.choose("Subscribe to the Feed");
  await zotero.choose("Subscribe to the Feed");
  assert.equal(zotero.feeds.length, 1);
  assert.match(zotero.feeds[0].text, /<item>/);
  assert.match(zotero.notices.at(-1), /already subscribe/);
});

test("a feed that Zotero cannot read is reported", async (t) => {
  const { zotero } = await inUse(t);
  zotero.network.intercept = ({ url }) =>
    url.includes("/feeds/") ? new Response("", { status: 502 }) : undefined;
  await zotero.choose("Subscribe to the Feed");
  assert.match(zotero.alerts.pop(), /could not read it/);
});

test("the library's page opens in the browser", async (t) => {
  const { zotero, library } = await inUse(t);
  await zotero.choose("Open in Browser");
  assert.deepEqual(zotero.launched, [(await library.ask()).links.page]);
});

test("a collection's feed is one list in bibscout, however often it is asked for", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  const collection = await zotero.addCollection("Graphs");
  papers[2].addToCollection(collection.id);
  zotero.selected.rows = [collection];
  await zotero.choose("Subscribe to a Feed for");
  await zotero.choose("Subscribe to a Feed for");

  const [_main, ...lists] = (await library.ask("/lists")).items;
  assert.deepEqual(
    lists.map((list) => [`bibscout: ${list.interest}`, list.links.rss]),
    zotero.feeds.map((feed) => [feed.name, feed.url]),
  );
  assert.match(zotero.feeds[0].text, /<item>/);
  assert.deepEqual([zotero.alerts, lists[0].interest], [[], "Graphs"]);
});

test("a collection's feed is never a filtered list, and outlasts a renaming", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  const collection = await zotero.addCollection("Graphs");
  papers[2].addToCollection(collection.id);
  await zotero.clock.pass(30);
  const filtered = await library.ask("/lists", "POST", { interest: "Graphs", exclude: ["tea"] });
  zotero.selected.rows = [collection];
  await zotero.choose("Subscribe to a Feed for");
  assert.notEqual(zotero.feeds[0].url, filtered.links.rss);

  collection.name = "Networks";
  await collection.saveTx();
  await zotero.choose("Subscribe to a Feed for");
  assert.match(zotero.notices.at(-1), /already subscribe to “bibscout: Networks”/);
});

test("a subscription follows its list's new address, and keeps the user's name", async (t) => {
  const { zotero, library } = await inUse(t);
  await zotero.choose("Subscribe to the Feed");
  zotero.feeds[0].name = "Mine";
  const [{ id }] = (await library.ask("/lists")).items;
  await library.ask(`/lists/${id}/feed-token`, "POST");
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(30);
  await zotero.choose("Subscribe to the Feed");
  assert.deepEqual(
    zotero.feeds.map((feed) => [feed.name, feed.savedURL, feed.lastCheckError]),
    [["Mine", (await library.ask()).links.rss, null]],
  );
});

test("a renamed collection's imports go where they went before", async (t) => {
  const { zotero, papers } = await inUse(t);
  const collection = await zotero.addCollection("Graphs");
  papers[2].addToCollection(collection.id);
  zotero.selected.rows = [collection];
  await zotero.set("top", 2);
  await zotero.choose("Import Recommendations for");
  collection.name = "Networks";
  await zotero.choose("Import Recommendations for");
  const names = zotero.data.collections.map((one) => one.name);
  assert.deepEqual(names, ["Networks", RECOMMENDATIONS, "Networks"]);
});

test("imports count once they are filed, however many are filed at once", async (t) => {
  const { zotero, library } = await inUse(t);
  await zotero.set("top", 4);
  await zotero.choose("Import Top Recommendations");
  const thesis = await zotero.addCollection("Thesis");
  for (const item of zotero.itemsIn(RECOMMENDATIONS)) item.addToCollection(thesis.id);
  await zotero.clock.pass(30);
  assert.equal(await library.size(), 7);
});

test("recommendations that were imported from a file do not count", async (t) => {
  const { zotero, library } = await inUse(t);
  const imported = await zotero.addCollection("bibscout");
  for (const { title } of await library.ask("/export?format=csl-json&top=6")) {
    (await zotero.addItem({ title })).addToCollection(imported.id);
  }
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(30);
  assert.equal(await library.size(), 4);
});

test("a collection that an undo removed is explained", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  zotero.selected.rows = [await zotero.addCollection("Graphs")];
  papers[2].addToCollection(zotero.selected.rows[0].id);
  await zotero.clock.pass(30);
  await library.ask("/undo", "POST");
  for (const entry of ["Import Recommendations for", "Subscribe to a Feed for"]) {
    await zotero.choose(entry);
    assert.match(zotero.alerts.pop(), /has no “Graphs”, since .* undone.*Send This Library/);
  }
});

test("the reading list arrives with its notes, reuses imports, and is sent back", async (t) => {
  const { zotero, library } = await inUse(t);
  await zotero.choose("Import Reading List");
  assert.match(zotero.notices.at(-1), /reading list is empty/);
  assert.deepEqual(zotero.data.collections, []);

  await zotero.set("top", 1);
  await zotero.choose("Import Top");
  const [saved, read, dismissed] = (await library.ask("/recommendations")).items;
  await library.ask(`/papers/${saved.id}/mark`, "PATCH", { state: "saved" });
  await library.ask(`/papers/${read.id}/mark`, "PATCH", { state: "read", note: "If a<b" });
  await library.ask(`/papers/${dismissed.id}/mark`, "PATCH", { state: "dismissed" });
  await zotero.choose("Import Reading List");
  await zotero.clock.pass(30);
  await zotero.choose("Import Reading List");

  const items = zotero.itemsIn("bibscout reading list");
  assert.deepEqual(titles(items), [saved.title, read.title]);
  assert.equal(items[0], zotero.itemsIn(RECOMMENDATIONS)[0]);
  assert.equal(zotero.data.items.at(-1).note, "<p>If a&lt;b</p>");
  assert.equal(await library.size(), 5);
});

test("papers like those selected at the click open in the browser", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  const alone = await zotero.addItem({ title: "PRIVATE.pdf" }, { type: "attachment" });
  zotero.selected.items = [alone, await zotero.addCollection("In the trash")];
  await zotero.choose("Open Papers Like These");
  assert.match(zotero.alerts.pop(), /Select one or more papers/);

  const note = await zotero.addItem({}, { type: "note", parentID: papers[2].id });
  zotero.selected.items = [note, papers[2], alone];
  const opened = zotero.choose("Open Papers Like These");
  zotero.selected.items = [papers[0]];
  await opened;
  assert.deepEqual(lastSent(zotero).map((entry) => entry.title), [TITLES[2]]);
  assert.ok((await library.ask("/selection/similar")).items.length);
  const { headers } = await fetch(zotero.launched[0], { redirect: "manual" });
  assert.match(headers.get("Location"), /selection/);
  assert.equal(await library.size(), 3);
});
