// What the user has selected. Zotero 10 can select several rows of the left pane and throws from
// the singular getters; 7 to 9 have no plural ones.

/**
 * @param {MainWindow} window
 * @returns {Source}
 */
function selectedLibrary(window) {
  const pane = /** @type {Pane} */ (window.ZoteroPane);
  const [id, ...more] = new Set(pane.getSelectedLibraryIDs?.() ?? [pane.getSelectedLibraryID()]);
  const library = id && !more.length && Zotero.Libraries.get(id);
  if (!library || library.libraryType === "feed") {
    throw new Problem("Select My Library or one group library in the left pane first.");
  }
  return { libraryID: id };
}

/** @param {MainWindow} window */
function selectedCollections(window) {
  const pane = /** @type {Pane} */ (window.ZoteroPane);
  return pane.getSelectedCollections?.() ?? [pane.getSelectedCollection() || []].flat();
}

/** @param {MainWindow} window */
function selectedCollection(window) {
  const [one, ...more] = selectedCollections(window);
  if (!one || more.length) throw new Problem("Select one collection in the left pane first.");
  return one;
}

/**
 * The selected collection, if there is one that can be changed; or else nothing, for My Library.
 * @param {MainWindow} window
 */
function placeToAdd(window) {
  const [one, ...more] = selectedCollections(window);
  const library = one && !more.length && Zotero.Libraries.get(one.libraryID);
  return library && library.editable ? one : undefined;
}

/**
 * An attachment or note stands for its paper.
 * @param {MainWindow} window
 */
function selectedPapers(window) {
  const items = window.ZoteroPane.getSelectedItems()
    .filter((one) => one instanceof Zotero.Item) // the trash lists collections too
    .map((item) => item.topLevelItem);
  return [...new Set(items)].filter((item) => item.isRegularItem());
}
