import assert from "node:assert/strict";
import { test } from "node:test";

import { version } from "./fake/application.mjs";
import { TITLES, connected, inUse, lastSent, newLibrary, uploads } from "./support.mjs";

async function groups(library) {
  const { items } = await library.ask("/interests");
  const found = items.filter((one) => one.kind === "group");
  return Object.fromEntries(found.map((one) => [one.name, one.size]));
}

test("only the listed fields of regular items leave Zotero", async (t) => {
  const { zotero, library } = await connected(t);
  const creators = [
    { creatorType: "author", firstName: "Zoë", lastName: "van Tarn" },
    { creatorType: "author", name: "The Ünion" },
    { creatorType: "contributor", name: "PRIVATE" },
  ];
  const paper = await zotero.addItem(
    {
      title: TITLES[0],
      abstractNote: "One line.\r\n--entries--\r\nAnother.",
      date: "May 2021",
      DOI: "10.1234/abc",
      url: "file:///home/PRIVATE/a.pdf",
      callNumber: "PRIVATE",
      extra: "PRIVATE, unlike arXiv:1111.11111\narXiv: 2105.01234 PRIVATE",
      ...(version >= 8 && { citationKey: "tarn2021" }),
    },
    { creators },
  );
  await zotero.addItem({}, { type: "note", note: "PRIVATE", parentID: paper.id });
  await zotero.addItem({ title: "PRIVATE.pdf" }, { type: "attachment" });
  await zotero.addItem({ title: "PRIVATE, in the trash" }, { deleted: true });
  await zotero.choose("Send This Library");

  assert.doesNotMatch(uploads(zotero)[0].body, /PRIVATE/);
  assert.deepEqual(lastSent(zotero), [
    {
      id: paper.key,
      type: "article-journal",
      title: TITLES[0],
      author: [{ family: "van Tarn", given: "Zoë" }, { literal: "The Ünion" }],
      abstract: "One line.\r\n--entries--\r\nAnother.",
      issued: { "date-parts": [[2021]] },
      volume: "",
      DOI: "10.1234/abc",
      URL: "",
      number: "arXiv:2105.01234",
      "citation-key": version >= 8 ? "tarn2021" : "",
      custom: { groups: [], "date-added": "2024-03-09" },
    },
  ]);
  const { name, report } = await library.ask();
  assert.deepEqual([name, report.entries, report.with_abstract], ["My Library (Zotero)", 1, 1]);
});

test("odd items are sent or counted, and stop nothing", async (t) => {
  const { zotero } = await connected(t);
  await zotero.addItem({ title: 1984, date: "in press" }, { type: "book" });
  await zotero.addItem({ title: "Tarn v. Wick" }, { type: "case" });
  await zotero.addItem({});
  for (const _ of "12") await zotero.addItem({ title: TITLES[0] });
  await zotero.choose("Send This Library");
  assert.equal(
    zotero.notices.at(-1),
    "Sent 3 papers of “My Library (Zotero)”, after merging 1 duplicate, and skipped 1 item.",
  );
});

test("a paper's groups are its collections and those above them", async (t) => {
  const { zotero, library } = await connected(t);
  const thesis = await zotero.addCollection("Thesis");
  const talks = await zotero.addCollection("Talks");
  const trashed = await zotero.addCollection("Old");
  const places = [
    await zotero.addCollection("To read", thesis),
    await zotero.addCollection("To read", talks),
    await zotero.addCollection("Graphs,  trees", thesis),
  ];
  const belowTrashed = await zotero.addCollection("Older", trashed);
  trashed.deleted = true;
  for (const [place, title] of TITLES.entries()) {
    await zotero.addItem({ title }, { within: [places[place], belowTrashed] });
  }
  await zotero.choose("Send This Library");
  assert.deepEqual(await groups(library), {
    Thesis: 2,
    Talks: 1,
    "Thesis/To read": 1,
    "Talks/To read": 1,
    "Graphs, trees": 1,
  });
});

test("a collection sent alone keeps the rest private, also later", async (t) => {
  const { zotero, library } = await connected(t);
  const above = await zotero.addCollection("PRIVATE");
  const chosen = await zotero.addCollection('<a href="x">A/B</a> "é"', above);
  const below = await zotero.addCollection("Below", chosen);
  await zotero.addItem({ title: TITLES[0] }, { within: [below, above] });
  await zotero.addItem({ title: "PRIVATE" }, { within: [above] });
  zotero.selected.rows = [chosen];
  await zotero.choose("Send Only This Collection");
  await zotero.addItem({ title: "PRIVATE too" });
  await zotero.addItem({ title: TITLES[1] }, { within: [chosen] });
  await zotero.clock.pass(30);

  assert.match(zotero.questions[0], /rest of your library stays private/);
  for (const { body } of uploads(zotero)) assert.doesNotMatch(body, /PRIVATE/);
  assert.deepEqual(await groups(library), { [chosen.name]: 2, Below: 1 });
  assert.match((await library.ask()).name, /^<a href= x >A B.* é +\(Zotero\)$/);
});

test("a group library can be sent, and a feed cannot", async (t) => {
  const { zotero, library } = await connected(t);
  const group = zotero.data.addLibrary("The Lab", "group");
  await zotero.addItem({ title: TITLES[0] }, { libraryID: group.libraryID });
  await zotero.addItem({ title: TITLES[1] });
  zotero.selected.rows = [zotero.data.addLibrary("News", "feed")];
  await zotero.choose("Send This Library");
  assert.match(zotero.alerts.pop(), /Select My Library or one group/);
  zotero.selected.rows = [group];
  await zotero.choose("Send the Whole Library");
  assert.deepEqual([(await library.ask()).name, await library.size()], ["The Lab (Zotero)", 1]);
});

test("a command for one collection refuses none, or several", async (t) => {
  const { zotero } = await inUse(t);
  await zotero.choose("Send Only This Collection");
  if (version >= 10) {
    zotero.selected.rows = [await zotero.addCollection("A"), await zotero.addCollection("B")];
  }
  await zotero.choose("Send Only This Collection");
  assert.deepEqual(zotero.alerts, Array(2).fill("Select one collection in the left pane first."));
});

test("nothing is sent until the user has agreed to what it replaces", async (t) => {
  const { zotero } = await connected(t);
  await zotero.addItem({ title: TITLES[0] });
  zotero.agrees = false;
  await zotero.choose("Send This Library");
  await zotero.clock.pass(3600);
  assert.match(zotero.questions[0], /replace the 1 paper of “old.bib”/);
  assert.equal(uploads(zotero).length, 0);

  zotero.agrees = true;
  await zotero.choose("Send This Library");
  await zotero.choose("Send This Library");
  assert.deepEqual([zotero.questions.length, uploads(zotero).length], [2, 2]);

  await zotero.set("connection", (await newLibrary()).connection);
  await zotero.addItem({ title: TITLES[1] });
  await zotero.clock.pass(3600);
  assert.equal(uploads(zotero).length, 2);
});

test("a burst of changes is sent once, and a change to nothing that is sent is not", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  for (const title of ["Tea Leaves", "Coffee Grounds", "Cocoa Beans"]) {
    await zotero.addItem({ title });
    await zotero.clock.pass(29);
  }
  assert.equal(uploads(zotero).length, 1);
  await zotero.clock.pass(1);
  assert.deepEqual([uploads(zotero).length, await library.size()], [2, 6]);

  await zotero.addItem({}, { type: "note", parentID: papers[0].id });
  await zotero.clock.pass(3600);
  assert.equal(uploads(zotero).length, 2);
});

test("a change made during a send waits for it, and is not lost", async (t) => {
  const { zotero, library } = await inUse(t);
  let second, uploadsMeanwhile;
  zotero.network.intercept = async () => {
    zotero.network.intercept = undefined;
    await zotero.addItem({ title: "Tea Leaves" });
    second = zotero.clock.pass(30);
    await new Promise(setImmediate);
    uploadsMeanwhile = uploads(zotero).length;
  };
  await zotero.choose("Send This Library");
  await second;
  assert.deepEqual([uploadsMeanwhile, await library.size()], [2, 4]);
});

test("changes wait while automatic sending is off, or the plugin is", async (t) => {
  const { zotero, library } = await inUse(t);
  await zotero.set("automatic", false);
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(3600);
  assert.equal(await library.size(), 3);
  await zotero.set("automatic", true);
  await zotero.clock.pass(30);
  assert.equal(await library.size(), 4);

  await zotero.disable();
  await zotero.addItem({ title: "Coffee Grounds" });
  await zotero.hook("startup");
  await zotero.clock.pass(30);
  assert.equal(await library.size(), 5);
});

test("a server that is off is tried ever more rarely, in silence", async (t) => {
  const { zotero, library } = await inUse(t);
  const notices = zotero.notices.length;
  zotero.network.intercept = () => Promise.reject(new Error("refused"));
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(30 + 60 * (1 + 2 + 4 + 8 + 15));
  await zotero.addItem({ title: "Coffee Grounds" });
  await zotero.clock.pass(60);
  assert.equal(uploads(zotero).length, 1 + 6);
  assert.match(zotero.status, /does not answer at http:.*keeps trying/);

  zotero.network.intercept = undefined;
  await zotero.clock.pass(60 * 14);
  assert.equal(await library.size(), 5);
  assert.match(zotero.status, /^Sent 5 papers/);
  assert.deepEqual([zotero.notices.length, zotero.alerts], [notices, []]);
  assert.equal(zotero.clock.timers.size, 0);
});

test("a retry waits as long as the server asks", async (t) => {
  const { zotero, library } = await inUse(t);
  const error = { code: "too_many_requests", message: "Too many uploads." };
  zotero.network.intercept = () =>
    Response.json({ error }, { status: 429, headers: { "Retry-After": "3000" } });
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(30);
  assert.match(zotero.status, /Too many uploads/);
  zotero.network.intercept = undefined;
  await zotero.clock.pass(2999);
  assert.equal(await library.size(), 3);
  await zotero.clock.pass(1);
  assert.equal(await library.size(), 4);
});

test("an undo in bibscout outlasts a restart, but not Send This Library", async (t) => {
  const { zotero, library } = await inUse(t);
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(30);
  await library.ask("/undo", "POST");
  await zotero.disable();
  await zotero.hook("startup");
  await zotero.clock.pass(30);
  assert.deepEqual([uploads(zotero).length, await library.size()], [3, 3]);
  await zotero.choose("Send This Library");
  assert.equal(await library.size(), 4);
});

test("a change that would lose much waits for an answer, in bibscout or here", async (t) => {
  const { zotero, library, papers } = await inUse(t);
  papers[0].deleted = true;
  await papers[0].saveTx();
  await zotero.clock.pass(30);
  assert.match(zotero.notices.at(-1), /lacks 1 of your 3 entries.*Library page/);
  zotero.agrees = false;
  await zotero.choose("Send This Library");
  assert.match(zotero.questions.at(-1), /lacks 1 of your 3 entries/);
  assert.equal(await library.size(), 3);
  zotero.agrees = true;
  await zotero.choose("Send This Library");
  assert.equal(await library.size(), 2);
});

test("once an upload has taken the plugin's place, it says so and stops sending", async (t) => {
  const { zotero, library } = await inUse(t);
  await library.replace("@misc{a, title = {Survival Analysis with Censoring}}");
  for (const title of ["Tea Leaves", "Coffee Grounds"]) {
    await zotero.addItem({ title });
    await zotero.clock.pass(3600);
  }
  assert.match(zotero.status, /no longer follows the plugin.*Send This Library/);
  assert.deepEqual([uploads(zotero).length, await library.size()], [2, 1]);
});

test("an emptied library replaces nothing, which is said once", async (t) => {
  const { zotero, papers } = await inUse(t);
  for (const paper of papers) paper.deleted = true;
  for (const paper of papers) {
    await paper.saveTx();
    await zotero.clock.pass(30);
  }
  assert.equal(uploads(zotero).length, 1);
  assert.equal(zotero.notices.filter((text) => text.includes("holds no papers")).length, 1);
});

test("when the sent collection is deleted, the library is not sent in its place", async (t) => {
  const { zotero } = await connected(t);
  const chosen = await zotero.addCollection("Chosen");
  await zotero.addItem({ title: TITLES[0] }, { within: [chosen] });
  zotero.selected.rows = [chosen];
  await zotero.choose("Send Only This Collection");
  chosen.deleted = true;
  await chosen.saveTx();
  await zotero.clock.pass(30);
  assert.equal(uploads(zotero).length, 1);
  assert.match(zotero.notices.at(-1), /collection that was being sent is gone/);
});
