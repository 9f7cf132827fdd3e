// What Firefox gives a plugin: requests, which are real, and timers and windows, which are not.
import assert from "node:assert/strict";

import { strict } from "./data.mjs";

/** Set `intercept` to answer in the server's place, with a Response or by throwing. */
export function fakeNetwork() {
  const network = { requests: [], intercept: undefined };

  network.XMLHttpRequest = class extends EventTarget {
    status = 0;
    responseText = "";
    timeout = 0;
    #request;
    #headers = new Headers();
    #aborter = new AbortController();

    open(method, url) {
      this.#request = { method, url, headers: {}, signal: this.#aborter.signal };
    }

    setRequestHeader(name, value) {
      this.#request.headers[name] = value;
    }

    getResponseHeader(name) {
      return this.#headers.get(name);
    }

    abort() {
      this.#aborter.abort();
    }

    async send(body) {
      assert.ok(this.timeout, "A request without a time limit can hold up all others");
      const request = { ...this.#request, body };
      network.requests.push(request);
      try {
        const reply = (await network.intercept?.(request)) ?? (await fetch(request.url, request));
        this.responseText = await reply.text();
        [this.status, this.#headers] = [reply.status, reply.headers];
      } catch {
        // As in Firefox, the status stays 0.
      }
      this.dispatchEvent(new Event("loadend"));
    }
  };
  return network;
}

export function fakeClock() {
  const timers = new Map();
  let [now, lastID] = [0, 0];
  return {
    timers,
    setTimeout(callback, ms) {
      timers.set(++lastID, { callback, due: now + ms });
      return lastID;
    },
    clearTimeout: (id) => void timers.delete(id),
    /** Resolves once all that fell due has ended. */
    async pass(seconds) {
      const end = now + 1000 * seconds;
      for (;;) {
        const [id, next] = [...timers].sort((one, other) => one[1].due - other[1].due)[0] ?? [];
        if (!next || next.due > end) break;
        timers.delete(id);
        now = next.due;
        await next.callback();
      }
      now = end;
    },
  };
}

export class Element {
  textContent = "";
  ownerDocument = null;
  attributes = {};
  listeners = {};
  children = [];
  parent = null;

  constructor(tag) {
    this.tag = tag;
  }

  setAttribute(name, value) {
    this.attributes[name] = value;
  }

  addEventListener(type, listener) {
    this.listeners[type] = listener;
  }

  appendChild(child) {
    this.children.push(child);
    child.parent = this;
    return child;
  }

  append(...children) {
    for (const child of children) this.appendChild(child);
  }

  replaceChildren(...children) {
    this.children = [];
    this.append(...children);
  }

  closest(tag) {
    return this.tag === tag ? this : (this.parent?.closest(tag) ?? null);
  }

  // The next three are what a user sees and does.
  get text() {
    return [this.textContent, ...this.children.map((child) => child.text)].join(" ");
  }

  all(tag) {
    return this.children.flatMap((child) => (child.tag === tag ? [child] : child.all(tag)));
  }

  press(label) {
    return this.all("button").find((one) => one.attributes.label === label).listeners.command();
  }

  remove() {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.parent = null;
  }
}

/** `selected.rows` holds libraries and collections, and `selected.items` what the list shows. */
export function fakeWindow(version, selected) {
  const menus = new Map(
    ["menu_ToolsPopup", "zotero-collectionmenu", "zotero-itemmenu"].map((id) => [
      id,
      new Element("menupopup"),
    ]),
  );
  const collections = () => selected.rows.filter((row) => "key" in row);
  const removed = () => assert.fail("Zotero 10 throws from the singular getters");
  const getters =
    version >= 10
      ? {
          getSelectedCollection: removed,
          getSelectedLibraryID: removed,
          getSelectedCollections: collections,
          getSelectedLibraryIDs: () => selected.rows.map((row) => row.libraryID),
        }
      : {
          getSelectedCollection: () => collections()[0] ?? false,
          getSelectedLibraryID: () => selected.rows[0]?.libraryID,
        };
  const create = (tag) => strict(tag, new Element(tag));
  const head = new Element("head");
  const linkTo = (href) => head.children.find((link) => link.attributes.href === href) ?? null;
  const window = strict("window", {
    menus,
    head,
    ZoteroPane: { ...getters, getSelectedItems: () => [...selected.items] },
    MozXULElement: {
      insertFTLIfNeeded: (href) =>
        linkTo(href) ?? head.appendChild(create("link")).setAttribute("href", href),
    },
    document: strict("document", {
      createElement: create,
      createXULElement: create,
      getElementById: (id) => menus.get(id) ?? null,
      querySelector: (selector) => linkTo(/^link\[href="(.*)"\]$/.exec(selector)[1]),
      get defaultView() {
        return window;
      },
    }),
  });
  return window;
}
