// What the menu entries do. Each resolves to what the user is told.

/** @param {string} address */
function openInBrowser(address) {
  // Zotero would hand any other scheme to the program that is registered for it.
  if (!/^https?:\/\//.test(address)) throw new Problem("bibscout answered with no web address.");
  Zotero.launchURL(address);
}

/**
 * For a request that names a collection, which bibscout lacks after an undo.
 * @param {Zotero.Collection} [collection]
 */
function explainMissing(collection) {
  return (/** @type {unknown} */ error) => {
    if (!collection || !(error instanceof Missing)) throw error;
    throw new Problem(
      `Your library in bibscout has no “${collection.name}”, since the change that brought it ` +
        "was undone or awaits your answer, or it holds only imported recommendations. " +
        HOW_TO_SEND,
    );
  };
}

class Commands {
  #service;
  #sender;

  /**
   * @param {Service} service
   * @param {Sender} sender
   */
  constructor(service, sender) {
    this.#service = service;
    this.#sender = sender;
  }

  /**
   * @param {MainWindow} window
   * @param {Source} source
   */
  async send(window, source) {
    const contents = await contentsOf(source);
    const parent = /** @type {mozIDOMWindowProxy} */ (window);
    /** @param {string} text */
    const agrees = (text) => Services.prompt.confirm(parent, "bibscout", text);
    const send = (/** @type {boolean} */ confirm) =>
      this.#sender.send(source, contents, { plugin: "connect", confirm });
    if (JSON.stringify(source) !== JSON.stringify(this.#sender.source)) {
      return agrees(await this.#firstQuestion(source, contents)) ? send(true) : undefined;
    }
    try {
      return await send(false);
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      return agrees(`${error.message}\n\nSend it anyway?`) ? send(true) : undefined;
    }
  }

  /**
   * @param {Source} source
   * @param {Contents} contents
   */
  async #firstQuestion(source, contents) {
    const { name, report, origin } = await this.#service.get("");
    const paragraphs = [
      `Send ${counted(contents.entries.length, "item")} of “${contents.name}” to ` +
        `${connection().origin}? They replace the ${counted(report.entries, "paper")} of ` +
        `“${name}” there.`,
      origin === "file" && "That library stops following its file.",
      origin === "zotero" && "That library stops reading Zotero itself, and forgets its key.",
      source.collectionKey &&
        "The rest of your library stays private, so bibscout may recommend papers that it holds.",
      "Notes, tags and attachments are never sent.",
    ];
    return paragraphs.filter(Boolean).join("\n\n");
  }

  /** @param {Zotero.Collection} [collection] */
  async subscribe(collection) {
    const interest = collection && (await this.#interestOf(collection));
    const lists = await updateFeeds(this.#service);
    const found = lists.find((list) =>
      interest ? list.group === interest && !list.filtered : list.main,
    );
    const create = () => this.#service.post("/lists", { interest });
    return subscribeTo(found ?? (await create().catch(explainMissing(collection))));
  }

  /** @param {Zotero.Collection} [collection] */
  async importRecommendations(collection) {
    const interest = collection && (await this.#interestOf(collection));
    const top = Math.max(Number(getPref("top")), 1);
    const filter = interest ? `&interest=${encodeURIComponent(interest)}` : "";
    // bibscout need not remember these, as the items get a mark of their own.
    const entries = await this.#service
      .get(`/export?format=csl-json&remember=false&top=${top}${filter}`)
      .catch(explainMissing(collection));
    if (!entries.length) return "bibscout has nothing to recommend. Its page says why.";
    const all = await collectionNamed(RECOMMENDATIONS);
    const place = interest ? await subcollectionFor(collection, interest, all) : all;
    return importEntries(entries, place);
  }

  async importReadingList() {
    const entries = await this.#service.get("/reading-list/export?format=csl-json");
    if (!entries.length) return "Your reading list is empty. Save papers on bibscout’s page first.";
    return importEntries(entries, await collectionNamed(READING_LIST));
  }

  /** @param {Zotero.Item[]} items */
  async openSimilar(items) {
    const entries = items.map(entryOf);
    if (!entries.some((entry) => entry.title)) {
      throw new Problem("Select one or more papers with a title first.");
    }
    const { page } = await this.#service.upload("/selection", { name: "Selection", entries });
    openInBrowser(page);
  }

  async openPage() {
    openInBrowser((await this.#service.get("")).links.page);
  }

  /**
   * The name under which bibscout knows a collection.
   * @param {Zotero.Collection} collection
   */
  async #interestOf(collection) {
    const { source } = this.#sender;
    const interest = source && groupsOf(source).get(collection.id)?.at(-1);
    if (collection.name === READING_LIST) {
      throw new Problem("bibscout’s own collections are no interests. Choose one of yours.");
    }
    if (!interest) {
      throw new Problem(`“${collection.name}” is not part of what is sent. ${HOW_TO_SEND}`);
    }
    const { entries } = await contentsOf(source);
    if (!entries.some((entry) => entry.custom?.groups?.includes(interest))) {
      throw new Problem(`“${collection.name}” holds no papers to go by. Add some first.`);
    }
    await this.#sender.sendChanges();
    return interest;
  }
}
