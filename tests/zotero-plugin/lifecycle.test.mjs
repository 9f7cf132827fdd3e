import assert from "node:assert/strict";
import { test } from "node:test";

import { SERVER, TITLES, connected, inUse, started, uploads } from "./support.mjs";

const menuCounts = (zotero) =>
  zotero.windows.flatMap((window) => [...window.menus.values()].map((one) => one.children.length));

test("the string from the page connects, spaces and all", async (t) => {
  const zotero = await started(t);
  await zotero.set("connection", ` ${process.env.CONNECTION}\n`);
  assert.match(zotero.status, /^Connected to “.*”\. Choose Tools/);
});

test("without a connection nothing happens, and a command says how to connect", async (t) => {
  const zotero = await started(t);
  await zotero.addItem({ title: TITLES[0] });
  await zotero.clock.pass(3600);
  assert.deepEqual(zotero.notices, []);
  await zotero.choose("Send This Library");
  assert.match(zotero.alerts.pop(), /not connected.*Connect Zotero/);
  await zotero.set("connection", `${SERVER}/open/an-owner-link`);
  assert.match(zotero.status, /not a whole connection string/);
  assert.deepEqual([zotero.network.requests, zotero.openNotices.size], [[], 0]);
});

test("a deleted library is explained, and not tried again and again", async (t) => {
  const { zotero, library } = await inUse(t);
  await library.ask("", "DELETE");
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(3600);
  assert.match(zotero.notices.at(-1), /no longer accepts this connection.*Connect Zotero/);
  assert.equal(uploads(zotero).length, 2);
});

test("the server's refusal of a large library is shown in its words", async (t) => {
  const { zotero, library } = await connected(t);
  await zotero.addItem({ title: TITLES[0], abstractNote: "tea ".repeat(300_000) });
  await zotero.choose("Send This Library");
  assert.match(zotero.alerts.pop(), /limit of 1 MiB/);
  assert.equal((await library.ask()).name, "old.bib");
});

test("an answer that is not bibscout's is said to be so", async (t) => {
  const { zotero } = await inUse(t);
  const answers = [[200, /not bibscout’s/], [502, /status 502/], [413, /too large/]];
  for (const [status, words] of answers) {
    zotero.network.intercept = () => new Response("<html>A proxy</html>", { status });
    await zotero.choose("Import Top");
    assert.match(zotero.alerts.pop(), words);
  }
  zotero.network.intercept = () => Response.json({ links: { page: "file:///a/program" } });
  await zotero.choose("Open in Browser");
  assert.match(zotero.alerts.pop(), /no web address/);
  assert.deepEqual([zotero.data.collections, zotero.launched], [[], []]);
});

test("an error inside Zotero is shown and logged, and the next command works", async (t) => {
  const { zotero, papers } = await inUse(t);
  papers[0].getCreatorsJSON = () => assert.fail("The disk is full");
  await zotero.choose("Send This Library");
  assert.match(zotero.alerts.pop(), /unexpected.*The disk is full/);
  assert.equal(zotero.logged.splice(0).length, 1);
  await zotero.choose("Open in Browser");
  assert.equal(zotero.launched.length, 1);
});

test("shutdown removes all that was added, in every window, and it can start again", async (t) => {
  const { zotero } = await inUse(t);
  zotero.openWindow();
  zotero.hook("onMainWindowLoad", { window: zotero.windows[0] });
  await zotero.addItem({ title: "Tea Leaves" });
  const { observers, prefObservers, openNotices, clock } = zotero;
  const held = () => [observers, prefObservers, openNotices, clock.timers].map((one) => one.size);
  assert.deepEqual([menuCounts(zotero), held()], [Array(6).fill(1), [1, 2, 1, 1]]);
  const labelFiles = () => zotero.windows.map((window) => window.head.children.length);
  assert.deepEqual(labelFiles(), [1, 1]);

  await zotero.disable();
  assert.deepEqual([menuCounts(zotero), held()], [Array(6).fill(0), [0, 0, 0, 0]]);
  assert.deepEqual([zotero.panes, labelFiles()], [[], [0, 0]]);

  await zotero.hook("startup");
  zotero.hook("onMainWindowUnload", { window: zotero.windows[1] });
  assert.deepEqual(menuCounts(zotero), [1, 1, 1, 0, 0, 0]);
});

test("shutdown cuts off a send under way, and nothing follows it", async (t) => {
  const { zotero, library } = await inUse(t);
  let waiting;
  zotero.network.intercept = async () => {
    waiting = zotero.choose("Import Top");
    await zotero.disable();
  };
  await zotero.addItem({ title: "Tea Leaves" });
  await zotero.clock.pass(30);
  await waiting;
  assert.equal(await library.size(), 3);
  assert.deepEqual([zotero.clock.timers.size, zotero.openNotices.size, zotero.alerts], [0, 0, []]);
  assert.deepEqual(zotero.data.collections, []);
});
