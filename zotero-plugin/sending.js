// Sending a library or collection, and sending it again when it changes.

const QUIET_MS = 30_000;
const FIRST_RETRY_MS = 60_000;
const LONGEST_RETRY_MS = 15 * 60_000;
const HOW_TO_SEND = "Choose Tools › bibscout › Send This Library.";

/**
 * @param {number} number
 * @param {string} noun
 */
function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

class Sender {
  #service;
  #notices;
  /** @type {number | undefined} */
  #timer;
  /** The wait before the retry that is due, or 0 if none is. */
  #retryMs = 0;
  #lastSent = "";
  #lastTold = "";

  /**
   * @param {Service} service
   * @param {Notices} notices
   */
  constructor(service, notices) {
    this.#service = service;
    this.#notices = notices;
  }

  /**
   * What the user chose to send to the connected library. The choice holds for no other, so pasting
   * a new string never sends anything by itself.
   * @returns {Source | undefined}
   */
  get source() {
    const chosen = getJSONPref("source");
    return chosen.address && chosen.address === connection().address ? chosen.source : undefined;
  }

  /**
   * Whether an item is part of what the user chose to send.
   * @param {Zotero.Item} item
   */
  covers(item) {
    const { source } = this;
    if (!source || item.libraryID !== source.libraryID || item.deleted) return false;
    if (!source.collectionKey) return true;
    const groups = groupsOf(source);
    return item.getCollections().some((id) => groups.has(id));
  }

  /**
   * @param {Source} source
   * @param {Contents} contents
   * @param {{plugin: "connect" | "update", confirm?: boolean}} fields
   * @returns {Promise<string>} the outcome, in words
   */
  async send(source, contents, fields) {
    const { address } = connection();
    const { report, pending } = await this.#service.upload("", contents, fields);
    setPref("source", JSON.stringify({ address, source }));
    this.#lastSent = JSON.stringify(contents);
    this.#retryMs = 0;
    if (pending && fields.plugin === "update") {
      this.#tell(`${pending}, so bibscout waits. Confirm or discard that on its Library page.`);
      return pending;
    }
    this.#lastTold = "";
    const outcome =
      `Sent ${counted(report.entries, "paper")} of “${contents.name}”` +
      (report.duplicates ? `, after merging ${counted(report.duplicates, "duplicate")}` : "") +
      (report.skipped.length ? `, and skipped ${counted(report.skipped.length, "item")}` : "");
    setPref("status", `${outcome} (${new Date().toLocaleString()}).`);
    await updateFeeds(this.#service);
    return `${outcome}.`;
  }

  async sendChanges() {
    const source = getPref("automatic") && getPref("connection") && this.source;
    if (!source) return;
    const contents = await contentsOf(source);
    if (JSON.stringify(contents) === this.#lastSent) return;
    try {
      await this.send(source, contents, { plugin: "update" });
    } catch (error) {
      if (error instanceof Conflict) setPref("source", ""); // something else has taken its place
      throw error;
    }
  }

  /** @returns {() => void} what stops it */
  watch() {
    const changed = () => {
      if (!this.#retryMs) this.#sendIn(QUIET_MS); // or else the retry carries the change
    };
    const observer = Zotero.Notifier.registerObserver(
      { notify: changed },
      ["item", "collection", "collection-item"],
      "bibscout",
    );
    const prefObservers = [
      Zotero.Prefs.registerObserver(`${PREFS}automatic`, changed, true),
      Zotero.Prefs.registerObserver(`${PREFS}connection`, () => this.#checkConnection(), true),
    ];
    changed(); // for whatever was not sent before Zotero last closed
    return () => {
      clearTimeout(this.#timer);
      Zotero.Notifier.unregisterObserver(observer);
      for (const one of prefObservers) Zotero.Prefs.unregisterObserver(one);
    };
  }

  #checkConnection() {
    return this.#service.inTurn(async () => {
      this.#lastSent = "";
      try {
        const { name } = await this.#service.get("");
        setPref("status", `Connected to “${name}”.${this.source ? "" : ` ${HOW_TO_SEND}`}`);
      } catch (error) {
        if (!this.#service.closed) setPref("status", inWords(error));
      }
      this.#sendIn(QUIET_MS);
    });
  }

  /** @param {number} ms */
  #sendIn(ms) {
    clearTimeout(this.#timer);
    if (this.#service.closed) return;
    this.#timer = setTimeout(() => this.#service.inTurn(() => this.#sendQuietly()), ms);
  }

  async #sendQuietly() {
    const lastWaitMs = this.#retryMs;
    this.#retryMs = 0;
    try {
      await this.sendChanges();
    } catch (error) {
      if (this.#service.closed) return;
      this.#lastSent = ""; // a request that timed out may have arrived all the same
      const status = `Changes were not sent. ${inWords(error)}`;
      if (error instanceof Outage) {
        setPref("status", `${status} The plugin keeps trying.`);
        this.#retryMs = Math.min(2 * lastWaitMs || FIRST_RETRY_MS, LONGEST_RETRY_MS);
        this.#sendIn(Math.max(this.#retryMs, error.waitMs));
      } else {
        this.#tell(status);
      }
    }
  }

  /** @param {string} status shown in a notice too, unless it was the last */
  #tell(status) {
    setPref("status", status);
    if (status !== this.#lastTold) this.#notices.show(status);
    this.#lastTold = status;
  }
}
