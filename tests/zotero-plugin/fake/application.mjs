// Zotero as a plugin sees it, which loads the plugin's real files, and what a user does with it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import vm from "node:vm";

import { fakeData, strict } from "./data.mjs";
import { Element, fakeClock, fakeNetwork, fakeWindow } from "./platform.mjs";

const rootURI = pathToFileURL(`${process.env.PLUGIN_FOLDER}/`).href;
const read = (uri) => readFileSync(new URL(uri), "utf8");
const { id } = JSON.parse(read(`${rootURI}manifest.json`)).applications.zotero;
export const version = Number(process.env.ZOTERO_VERSION);

export class Application {
  prefs = new Map();
  prefObservers = new Map();
  observers = new Map();
  panes = [];
  sections = [];
  feeds = [];
  windows = [];
  // What the user sees. `agrees` is the answer to a question.
  notices = [];
  openNotices = new Set();
  alerts = [];
  questions = [];
  agrees = true;
  launched = [];
  logged = [];
  section = Object.assign(new Element("collapsible-section"), { open: true });
  body = this.section.appendChild(strict("body", new Element("div")));
  sectionIsEnabled = true;

  network = fakeNetwork();
  clock = fakeClock();
  data = fakeData(version, (event, type, ids) => {
    for (const { observer, types } of this.observers.values()) {
      if (types.includes(type)) observer.notify(event, type, ids, {});
    }
  });
  selected = { rows: [this.data.classes.Libraries.userLibrary], items: [] };

  // The sandbox has no window, document, console, FormData or AbortController.
  #scope = vm.createContext({
    Zotero: strict("Zotero", { ...this.data.classes, ...this.#settings(), ...this.#interface() }),
    Services: strict("Services", {
      scriptloader: { loadSubScript: (uri) => vm.runInContext(read(uri), this.#scope, uri) },
      prompt: { confirm: (_window, _title, text) => this.questions.push(text) && this.agrees },
    }),
    XMLHttpRequest: this.network.XMLHttpRequest,
    setTimeout: this.clock.setTimeout,
    clearTimeout: this.clock.clearTimeout,
    console: undefined,
  });

  constructor() {
    const pref = (name, value) => this.prefs.set(name, value);
    vm.runInNewContext(read(`${rootURI}prefs.js`), { pref });
    this.#scope.Services.scriptloader.loadSubScript(`${rootURI}bootstrap.js`);
    this.windows.push(fakeWindow(version, this.selected));
    this.body.ownerDocument = this.windows[0].document;
  }

  hook(name, more) {
    return this.#scope[name]({ id, rootURI, ...more });
  }

  async disable() {
    await this.hook("shutdown");
    this.panes = this.panes.filter((pane) => pane.pluginID !== id);
    this.sections = this.sections.filter((section) => section.pluginID !== id);
  }

  openWindow() {
    this.windows.push(fakeWindow(version, this.selected));
    this.hook("onMainWindowLoad", { window: this.windows.at(-1) });
  }

  /** Shows an item in the item pane, with the plugin's section in view. */
  select(item) {
    this.selected.items = [item];
    this.sectionHook("onItemChange");
    if (!this.sectionIsEnabled) return;
    assert.equal(this.sectionHook("onRender"), undefined, "onRender must be synchronous");
    this.sectionHook("onAsyncRender");
  }

  sectionHook(name) {
    const [section, ...more] = this.sections;
    assert.deepEqual(more, []);
    const setEnabled = (enabled) => (this.sectionIsEnabled = enabled);
    return section[name]({ body: this.body, item: this.selected.items[0], setEnabled });
  }

  /** Resolves once the command has ended. */
  choose(label) {
    const menus = [...this.windows[0].menus.values()].flatMap((popup) => popup.children);
    const items = menus.flatMap((menu) => menu.children[0].children);
    return items.find((item) => item.attributes.label.startsWith(label)).listeners.command();
  }

  /** As a control of the settings pane does. Resolves once the observers have ended. */
  set(name, value) {
    const full = `extensions.bibscout.${name}`;
    assert.ok(read(this.panes[0].src).includes(`preference="${full}"`), `No control sets ${name}`);
    return this.#setPref(full, value);
  }

  get status() {
    return this.prefs.get("extensions.bibscout.status");
  }

  async addCollection(name, parent, libraryID = parent?.libraryID ?? 1) {
    const collection = new this.data.classes.Collection({ name, libraryID });
    if (parent) collection.parentID = parent.id;
    await collection.saveTx();
    return collection;
  }

  async addItem(fields, { type = "journalArticle", within = [], ...properties } = {}) {
    const item = Object.assign(new this.data.classes.Item(type), { libraryID: 1 }, properties);
    for (const [name, value] of Object.entries(fields)) item.setField(name, value);
    for (const collection of within) item.addToCollection(collection.id);
    await item.saveTx();
    return item;
  }

  itemsIn(name) {
    const found = this.data.collections.filter((one) => one.name === name && !one.deleted);
    assert.equal(found.length, 1);
    return this.data.items.filter((item) => item.savedCollections.includes(found[0].id));
  }

  #setPref(name, value) {
    assert.equal(typeof value, typeof this.prefs.get(name), `${name} has another default`);
    if (value === this.prefs.get(name)) return undefined;
    this.prefs.set(name, value);
    const observers = [...this.prefObservers.values()].filter((one) => one.name === name);
    return Promise.all(observers.map(({ handler }) => handler(value)));
  }

  #settings() {
    const full = (name, global) => (global ? name : `extensions.zotero.${name}`);
    const register = (all, key, value) => all.set(key, value) && key;
    return {
      Prefs: strict("Prefs", {
        get: (name, global) => this.prefs.get(full(name, global)),
        set: (name, value, global) => void this.#setPref(full(name, global), value),
        registerObserver: (name, handler, global) =>
          register(this.prefObservers, Symbol(), { name: full(name, global), handler }),
        unregisterObserver: (key) => this.prefObservers.delete(key),
      }),
      Notifier: strict("Notifier", {
        registerObserver: (observer, types, name) =>
          register(this.observers, `${name}_${Math.random()}`, { observer, types }),
        unregisterObserver: (key) => this.observers.delete(key),
      }),
      ItemPaneManager: strict("ItemPaneManager", {
        registerSection: (section) => {
          const labels = read(`${rootURI}locale/en-US/bibscout.ftl`).replace(/\s+/g, " ");
          for (const [part, attribute] of [["header", "label"], ["sidenav", "tooltiptext"]]) {
            assert.ok(labels.includes(`${section[part].l10nID} = .${attribute} = `));
            assert.match(read(section[part].icon), /<svg/);
          }
          assert.ok(section.paneID && section.pluginID === id && section.onRender);
          return this.sections.push(section) && section.paneID;
        },
      }),
      PreferencePanes: strict("PreferencePanes", {
        register: async (pane) => void this.panes.push(pane),
      }),
    };
  }

  #interface() {
    const application = this;
    const getByURL = (url) => this.feeds.find((feed) => feed.savedURL === url);
    return {
      getMainWindows: () => [...this.windows],
      alert: (_window, _title, text) => this.alerts.push(text),
      launchURL: (url) => this.launched.push(url),
      logError: (error) => this.logged.push(error),
      Feeds: strict("Feeds", { getByURL }),
      Feed: class {
        lastCheckError = null;
        savedURL = null;
        text = "";

        constructor({ name, url, refreshInterval }) {
          assert.ok(name && /^https?:/.test(url) && Number.isInteger(refreshInterval));
          return strict("Feed", Object.assign(this, { name, url }));
        }

        async saveTx() {
          assert.ok([undefined, this].includes(getByURL(this.url)), "Feed for URL already exists");
          if (!this.savedURL) application.feeds.push(this);
          this.savedURL = this.url;
        }

        // It never rejects.
        async updateFeed() {
          assert.ok(application.feeds.includes(this));
          const reply = (await application.network.intercept?.(this)) ?? (await fetch(this.url));
          if (reply.ok) this.text = await reply.text();
          this.lastCheckError = reply.ok ? null : "Processing failed";
        }
      },
      ProgressWindow: class {
        changeHeadline() {}
        startCloseTimer() {}

        addDescription(text) {
          assert.doesNotMatch(text, /<a\b/, "Zotero makes a link of this");
          this.text = text;
        }

        show() {
          application.notices.push(this.text);
          application.openNotices.add(this);
        }

        close() {
          application.openNotices.delete(this);
        }
      },
    };
  }
}
