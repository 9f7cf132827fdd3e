// "New papers like this", the plugin's section in the item pane.

const SECTION_LABELS = "bibscout.ftl";
/** Someone who moves through a list with the arrow keys asks for nothing. */
const SETTLE_MS = 300;
const SECTION_TIMEOUT_MS = 20_000;
const AUTHORS_SHOWN = 3;

/**
 * The id of the paper that an item of the connected library's feeds stands for.
 * @param {Zotero.Item} item
 */
function feedPaperID(item) {
  const link = item.isFeedItem && /\/papers\/([^/?]+)\?library=(\w+)/.exec(item.getField("url"));
  return link && connection().address.endsWith(`/${link[2]}`) ? link[1] : undefined;
}

/** @param {Card} card */
function reasonOf({ reasons }) {
  if (reasons.phrases.length) return `Shares ${reasons.phrases.slice(0, 3).join(", ")}`;
  if (reasons.authors.length) return `By ${reasons.authors[0]}, who is in your library`;
  return reasons.similar_to.length ? `Close to “${reasons.similar_to[0]}”` : "";
}

/** @param {Card} card */
function bylineOf({ authors, venue }) {
  const more = authors.length > AUTHORS_SHOWN ? " et al." : "";
  return [authors.slice(0, AUTHORS_SHOWN).join(", ") + more, venue].filter(Boolean).join(" · ");
}

class Section {
  #service;
  #sender;
  /** One body serves every item of its pane. @type {WeakMap<Element, ItemView>} */
  #views = new WeakMap();

  /**
   * @param {Service} service
   * @param {Sender} sender
   */
  constructor(service, sender) {
    this.#service = service;
    this.#sender = sender;
  }

  /**
   * Zotero removes the section by itself.
   * @param {string} pluginID
   * @param {string} rootURI
   */
  register(pluginID, rootURI) {
    Zotero.ItemPaneManager.registerSection({
      paneID: "bibscout-similar",
      pluginID,
      header: { l10nID: "bibscout-section-header", icon: `${rootURI}icon-16.svg` },
      sidenav: { l10nID: "bibscout-section-sidenav", icon: `${rootURI}icon-20.svg` },
      onItemChange: ({ item, setEnabled }) => void setEnabled(item.isRegularItem()),
      onRender: ({ body, item }) => {
        this.#views.get(body)?.leave();
        this.#views.set(body, new ItemView(body, item, this.#service, this.#sender));
      },
      onAsyncRender: ({ body }) => this.#views.get(body)?.reveal(),
      onToggle: ({ body }) => this.#views.get(body)?.reveal(),
    });
  }
}

/** What the section shows for one item. The body is privileged, so it is given no markup. */
class ItemView {
  #body;
  #item;
  #service;
  #sender;
  #isShown = true;
  #hasAsked = false;

  /**
   * @param {HTMLElement} body
   * @param {Zotero.Item} item
   * @param {Service} service
   * @param {Sender} sender
   */
  constructor(body, item, service, sender) {
    this.#body = body;
    this.#item = item;
    this.#service = service;
    this.#sender = sender;
    this.#show(this.#button("Find papers like this", () => this.#open()));
  }

  /** Zotero cancels nothing, so whatever arrives from now on is dropped. */
  leave() {
    this.#isShown = false;
  }

  /** The section has come into view, or has been opened or closed. */
  reveal() {
    setTimeout(async () => {
      const section = /** @type {{open: boolean} | null} */ (
        /** @type {unknown} */ (this.#body.closest("collapsible-section"))
      );
      if (!this.#isShown || this.#hasAsked || !section?.open || this.#service.closed) return;
      await this.#open();
    }, SETTLE_MS);
  }

  /** Asks bibscout, unless that would send what the user has not agreed to send. */
  async #open(hasAgreed = false) {
    try {
      connection();
      if (hasAgreed || feedPaperID(this.#item) || this.#sender.covers(this.#item)) {
        await this.#ask();
      } else {
        this.#show(
          this.#aside("This item is outside what you send to bibscout, so nothing was sent."),
          this.#button("Send it and find papers", () => this.#open(true)),
        );
      }
    } catch (error) {
      const retry = this.#button("Try again", () => this.#open(hasAgreed));
      this.#show(this.#aside(inWords(error)), retry);
    }
  }

  async #ask() {
    this.#hasAsked = true;
    const [entry, ownID] = [entryOf(this.#item), feedPaperID(this.#item)];
    if (!entry.title) throw new Problem("This item has no title to go by.");
    this.#show(this.#aside("Looking for papers…"));
    const quick = { timeout: SECTION_TIMEOUT_MS };
    const own = ownID && (await this.#service.get(`/papers/${ownID}`, quick));
    // A feed item's abstract has bibscout's reasons in it, and bibscout has the real one.
    const { title, author, DOI, URL, number } = entry;
    const item = { title, author, DOI, URL, number, abstract: own ? "" : entry.abstract };
    /** @type {{items: Card[]}} */
    const { items } = await this.#service.post("/similar", { item }, quick);
    this.#show(
      ...(own ? [this.#choices(own, "Save", () => this.#save(own))] : []),
      ...items.map((card) => this.#paper(card)),
      ...(items.length ? [] : [this.#aside("None of bibscout’s papers is close to this one.")]),
    );
  }

  /** @param {Card} card */
  #paper(card) {
    const title = this.#element("a", card.title, "font-weight: 600; color: inherit");
    title.setAttribute("href", card.page_url);
    title.setAttribute("title", card.abstract);
    title.addEventListener("click", (event) => {
      event.preventDefault();
      openInBrowser(card.page_url);
    });
    const row = this.#element("div", "", "margin-block: 6px 10px");
    row.append(
      title,
      this.#aside(bylineOf(card)),
      this.#aside(reasonOf(card)),
      this.#choices(card, "Add", () => this.#add(card)),
    );
    return row;
  }

  /**
   * A paper's two buttons, which give way to the outcome.
   * @param {Card} card
   * @param {string} label
   * @param {() => Promise<string>} accept resolves to the outcome, in words
   */
  #choices(card, label, accept) {
    const line = this.#element("div", "", "display: flex; flex-wrap: wrap; align-items: center");
    /**
     * @param {string} name
     * @param {() => Promise<Element[]>} act resolves to what the line shows next
     */
    const button = (name, act) =>
      this.#button(name, async () => {
        line.replaceChildren(this.#aside("One moment…"));
        try {
          line.replaceChildren(...(await act()));
        } catch (error) {
          line.replaceChildren(...offer(), this.#aside(inWords(error)));
        }
      });
    /** @returns {Element[]} */
    const offer = () => [
      button(label, async () => [this.#aside(await accept())]),
      button("Not for me", () => this.#mark(card, "dismissed").then(() => marked("Not for you."))),
    ];
    /** @param {string} text */
    const marked = (text) => [
      this.#aside(text),
      button("Undo", () => this.#mark(card, null).then(offer)),
    ];
    const state = card.mark?.state;
    const words = state === "dismissed" ? "Not for you." : "On your reading list.";
    line.replaceChildren(...(state ? marked(words) : offer()));
    return line;
  }

  /**
   * @param {Card} card
   * @param {string | null} state
   */
  #mark(card, state) {
    return this.#service.patch(`/papers/${card.id}/mark`, { state });
  }

  /** @param {Card} card */
  async #save(card) {
    await this.#mark(card, "saved");
    return "On your reading list.";
  }

  /** @param {Card} card */
  async #add(card) {
    const place = placeToAdd(/** @type {MainWindow} */ (this.#body.ownerDocument?.defaultView));
    const path = `/related/export?format=csl-json&paper=${card.id}`;
    const [entry] = await this.#service.get(path);
    const outcome = await this.#service.inTurn(() => addEntry(entry, place));
    return `${outcome} ${await this.#save(card)}`;
  }

  /** @param {Element[]} elements */
  #show(...elements) {
    if (this.#isShown) this.#body.replaceChildren(...elements);
  }

  /** @param {string} text */
  #aside(text) {
    return this.#element("div", text, "color: var(--fill-secondary)");
  }

  /**
   * @param {string} label
   * @param {() => Promise<void>} act
   */
  #button(label, act) {
    const button = this.#document.createXULElement("button");
    button.setAttribute("label", label);
    button.addEventListener("command", act);
    return button;
  }

  /**
   * @param {string} tag
   * @param {string} text
   * @param {string} style
   */
  #element(tag, text, style) {
    const element = this.#document.createElement(tag);
    element.textContent = text;
    element.setAttribute("style", style);
    return element;
  }

  get #document() {
    return /** @type {Document} */ (this.#body.ownerDocument);
  }
}
