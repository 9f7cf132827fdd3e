// What the plugin shows: menu entries and notices.

const NOTICE_MS = 8000;

/** The small window in the corner, of which there is one at a time. */
class Notices {
  /** @type {Zotero.ProgressWindow | undefined} */
  #shown;

  /** @param {string} text */
  show(text) {
    this.close();
    this.#shown = new Zotero.ProgressWindow();
    this.#shown.changeHeadline("bibscout");
    this.#shown.addDescription(text.replaceAll("<", "‹")); // it would make a link of <a>
    this.#shown.show();
    this.#shown.startCloseTimer(NOTICE_MS);
  }

  close() {
    this.#shown?.close();
    this.#shown = undefined;
  }
}

/**
 * By the id of the Zotero menu that they go into.
 * @param {Commands} commands
 * @param {Service} service
 * @returns {Record<string, MenuEntry[]>}
 */
function menuEntries(commands, service) {
  /**
   * The command may have to wait, so the selection is read before, at the click.
   * @template {unknown[]} Values
   * @param {(...values: Values) => Promise<string | void>} command
   * @param {Values} values
   */
  const run = (command, ...values) => service.inTurn(() => command.apply(commands, values));
  /** @param {MainWindow} window */
  const sendLibrary = (window) => run(commands.send, window, selectedLibrary(window));
  /** @param {MainWindow} window */
  const sendCollection = (window) => {
    const { libraryID, key } = selectedCollection(window);
    return run(commands.send, window, { libraryID, collectionKey: key });
  };
  return {
    menu_ToolsPopup: [
      { label: "Send This Library", run: sendLibrary },
      { label: "Subscribe to the Feed", run: () => run(commands.subscribe) },
      { label: "Import Top Recommendations", run: () => run(commands.importRecommendations) },
      { label: "Import Reading List", run: () => run(commands.importReadingList) },
      { label: "Open in Browser", run: () => run(commands.openPage) },
    ],
    "zotero-collectionmenu": [
      { label: "Send the Whole Library", run: sendLibrary },
      { label: "Send Only This Collection, Keeping the Rest Private", run: sendCollection },
      {
        label: "Subscribe to a Feed for This Collection",
        run: (window) => run(commands.subscribe, selectedCollection(window)),
      },
      {
        label: "Import Recommendations for This Collection",
        run: (window) => run(commands.importRecommendations, selectedCollection(window)),
      },
    ],
    "zotero-itemmenu": [
      {
        label: "Open Papers Like These",
        run: (window) => run(commands.openSimilar, selectedPapers(window)),
      },
    ],
  };
}

/** What each window gets. Plain elements work in every version; Zotero.MenuManager came with 8. */
class Menus {
  #entries;
  #service;
  #notices;
  /** @type {Map<MainWindow, Element[]>} */
  #added = new Map();

  /**
   * @param {Commands} commands
   * @param {Service} service
   * @param {Notices} notices
   */
  constructor(commands, service, notices) {
    this.#entries = menuEntries(commands, service);
    this.#service = service;
    this.#notices = notices;
  }

  /** @param {MainWindow} window */
  addTo(window) {
    this.removeFrom(window); // a window that is still loading at start-up is announced again
    const { document } = window;
    window.MozXULElement.insertFTLIfNeeded(SECTION_LABELS);
    const added = Object.entries(this.#entries).map(([parentID, entries]) => {
      const menu = document.createXULElement("menu");
      menu.setAttribute("label", "bibscout");
      const popup = menu.appendChild(document.createXULElement("menupopup"));
      for (const entry of entries) {
        const item = document.createXULElement("menuitem");
        item.setAttribute("label", entry.label);
        item.addEventListener("command", () => this.#run(entry, window));
        popup.appendChild(item);
      }
      // Last, because Zotero finds its own entries by their position.
      document.getElementById(parentID)?.appendChild(menu);
      return menu;
    });
    this.#added.set(window, added);
  }

  /** @param {MainWindow} window */
  removeFrom(window) {
    for (const menu of this.#added.get(window) ?? []) menu.remove();
    window.document.querySelector(`link[href="${SECTION_LABELS}"]`)?.remove();
    this.#added.delete(window);
  }

  removeAll() {
    for (const window of this.#added.keys()) this.removeFrom(window);
  }

  /**
   * @param {MenuEntry} entry
   * @param {MainWindow} window
   */
  async #run(entry, window) {
    this.#notices.show(`${entry.label}…`);
    try {
      const outcome = await entry.run(window);
      if (outcome && !this.#service.closed) this.#notices.show(outcome);
      else this.#notices.close();
    } catch (error) {
      this.#notices.close();
      if (!this.#service.closed) Zotero.alert(window, "bibscout", inWords(error));
    }
  }
}
