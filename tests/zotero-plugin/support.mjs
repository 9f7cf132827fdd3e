// A started plugin, connected to a new library on the real server.
import assert from "node:assert/strict";

import { Application } from "./fake/application.mjs";

export const SERVER = process.env.SERVER_URL;
export const TITLES = [
  "Replay Buffers against Catastrophic Forgetting in Continual Learning",
  "Reinforcement Learning with Language Models and Diffusion Policies",
  "Training Graph Neural Networks on Data under Distribution Shift",
];

export async function newLibrary() {
  const body = new FormData();
  body.set("file", new Blob(["@misc{a, title = {Survival Analysis with Censoring}}"]), "old.bib");
  const made = await fetch(`${SERVER}/api/v1/libraries`, { method: "POST", body });
  assert.equal(made.status, 201);
  const { links, token } = await made.json();
  return {
    connection: `${links.library}#${token}`,
    async ask(path = "", method = "GET", value = undefined) {
      const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
      const body = value && JSON.stringify(value);
      const reply = await fetch(links.library + path, { method, headers, body });
      assert.ok(reply.ok, `${method} ${path}: ${reply.status}`);
      return reply.status === 204 ? undefined : reply.json();
    },
    async replace(text) {
      const form = new URLSearchParams({ text, confirm: "true" });
      const headers = { Authorization: `Bearer ${token}` };
      assert.ok((await fetch(links.library, { method: "PUT", headers, body: form })).ok);
    },
    async size() {
      return (await this.ask()).report.entries;
    },
  };
}

/** The test fails if the plugin met an error that it did not expect. */
export async function started(test) {
  const zotero = new Application();
  await zotero.hook("startup");
  test.after(() => assert.deepEqual(zotero.logged, []));
  return zotero;
}

export async function connected(test) {
  const [zotero, library] = [await started(test), await newLibrary()];
  await zotero.set("connection", library.connection);
  return { zotero, library };
}

/** With three papers, which have been sent. */
export async function inUse(test) {
  const { zotero, library } = await connected(test);
  const papers = [];
  for (const title of TITLES) papers.push(await zotero.addItem({ title }));
  await zotero.choose("Send This Library");
  assert.deepEqual(zotero.alerts, []);
  return { zotero, library, papers };
}

export function uploads(zotero) {
  return zotero.network.requests.filter((request) => request.method === "PUT");
}

export function lastSent(zotero) {
  return JSON.parse(uploads(zotero).at(-1).body.split("\r\n")[3]);
}
