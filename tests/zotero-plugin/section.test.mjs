import assert from "node:assert/strict";
import { test } from "node:test";

import { TITLES, inUse, newLibrary, started } from "./support.mjs";

const asked = (zotero) => zotero.network.requests.filter(({ url }) => url.endsWith("/similar"));
const titlesIn = (body) => body.all("a").map((link) => link.textContent);
const marked = async (library, query = "") =>
  (await library.ask(`/reading-list${query}`)).items.map((paper) => paper.title);

async function show(zotero, item) {
  zotero.select(item);
  await zotero.clock.pass(0.3);
  return zotero.body;
}

async function feedItem(zotero, url, title) {
  const { libraryID } = zotero.data.addLibrary("A feed", "feed");
  const item = Object.assign(new zotero.data.classes.Item("journalArticle"), { libraryID });
  return Object.assign(item, { isFeedItem: true, fields: { title, url } });
}

test("an item gets five papers with reasons, which follow the item", async (t) => {
  const { zotero, papers } = await inUse(t);
  const first = titlesIn(await show(zotero, papers[0]));
  assert.equal(first.length, 5);
  assert.equal(zotero.body.text.match(/Shares \w/g).length, 5);
  assert.match(first[0], /continual|forgetting|replay/i);
  assert.notDeepEqual(titlesIn(await show(zotero, papers[2])), first);

  await zotero.body.all("a")[0].listeners.click({ preventDefault() {} });
  assert.match(zotero.launched[0], /^http:.*\/papers\//);
  zotero.select(await zotero.addItem({}, { type: "note" }));
  assert.equal(zotero.sectionIsEnabled, false);
});

test("Add files a paper in the selected collection and saves it", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  const body = await show(zotero, papers[0]);
  const [first, second] = titlesIn(body);
  await body.press("Add");
  zotero.selected.rows = [await zotero.addCollection("Thesis")];
  await body.press("Add");
  assert.match(body.text, /Added to “My Library”.*Added to “Thesis”\. On your reading list/);
  assert.deepEqual(zotero.itemsIn("Thesis").map((item) => item.fields.title), [second]);
  assert.deepEqual(await marked(library), [second, first]);
  await zotero.clock.pass(30);
  assert.equal(await library.size(), 5);
});

test("Not for me dismisses a paper, which can be undone or else stays away", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  const body = await show(zotero, papers[0]);
  const [first] = titlesIn(body);
  await body.press("Not for me");
  assert.deepEqual(await marked(library, "?state=dismissed"), [first]);
  await body.press("Undo");
  assert.deepEqual(await marked(library, "?state=dismissed"), []);
  await body.press("Not for me");
  assert.ok(!titlesIn(await show(zotero, papers[0])).includes(first));
});

test("an item outside what is sent is sent only by its button", async (t) => {
  const { zotero, papers } = await inUse(t);
  const sent = await zotero.addCollection("Sent");
  papers[0].addToCollection((await zotero.addCollection("Below", sent)).id);
  zotero.selected.rows = [sent];
  await zotero.choose("Send Only This Collection");
  const { libraryID } = zotero.data.addLibrary("The Lab", "group");
  const theirs = (await newLibrary()).connection.match(/libraries\/(\w+)/)[1];
  const outside = [
    await feedItem(zotero, `https://example.org/papers/1?library=${theirs}`, TITLES[1]),
    await zotero.addItem({ title: TITLES[1] }, { libraryID }),
    papers[2],
  ];
  zotero.network.requests.length = 0;
  for (const item of outside) assert.match((await show(zotero, item)).text, /nothing was sent/);
  assert.deepEqual(zotero.network.requests, []);

  await zotero.body.press("Send it and find papers");
  assert.equal(titlesIn(zotero.body).length, 5);
  assert.equal(titlesIn(await show(zotero, papers[0])).length, 5);
});

test("an item of bibscout's feed can be saved or dismissed", async (t) => {
  const { zotero, library } = await inUse(t);
  const rss = await (await fetch((await library.ask()).links.rss)).text();
  const [, title, url] = /<item>\s*<title>(.*?)<.*?<link>(.*?)</s.exec(rss);
  const item = await feedItem(zotero, url, title);
  await (await show(zotero, item)).press("Save");
  assert.deepEqual(await marked(library), [title]);
  await (await show(zotero, item)).press("Undo");
  await zotero.body.press("Not for me");
  assert.deepEqual(await marked(library, "?state=dismissed"), [title]);
  assert.ok(!titlesIn(zotero.body).includes(title));
});

test("passing over items or a closed section asks nothing, and opening it asks once", async (t) => {
  const { zotero, papers } = await inUse(t);
  zotero.section.open = false;
  await show(zotero, papers[0]);
  zotero.section.open = true;
  for (const paper of papers) {
    zotero.select(paper);
    await zotero.clock.pass(0.2);
  }
  zotero.section.open = false;
  await zotero.clock.pass(1);
  assert.equal(asked(zotero).length, 0);

  zotero.section.open = true;
  for (const _ of "12") zotero.sectionHook("onToggle");
  await zotero.clock.pass(1);
  assert.deepEqual(asked(zotero).map(({ body }) => JSON.parse(body).item.title), [TITLES[2]]);
});

test("a late reply for another item is dropped", async (t) => {
  const { zotero, papers } = await inUse(t);
  zotero.network.intercept = () => void zotero.select(papers[1]);
  assert.deepEqual(titlesIn(await show(zotero, papers[0])), []);
});

test("the section says when bibscout is not connected or not running", async (t) => {
  const alone = await started(t);
  assert.match((await show(alone, await alone.addItem({ title: "Tea" }))).text, /not connected/);

  const { zotero, papers } = await inUse(t);
  const refuse = () => Promise.reject(new Error("refused"));
  zotero.network.intercept = refuse;
  const body = await show(zotero, papers[0]);
  assert.match(body.text, /does not answer.*bibscout serve/);
  zotero.network.intercept = undefined;
  await body.press("Try again");
  zotero.network.intercept = refuse;
  await body.press("Add");
  assert.match(body.text, /does not answer/);
  assert.deepEqual([body.all("button").length, zotero.data.items.length], [10, 3]);
});
