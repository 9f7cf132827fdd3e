// Bringing papers from bibscout into Zotero, each of them once.

const DISTINCT_TITLE_WORDS = 4;
// An old id's subject class is optional: math.GT/0309136 is math/0309136.
const ARXIV_MENTION =
  /arxiv(?:\.org\/\w+\/|[:.])(?:(\d{4}\.\d{4,5})|([a-z-]+)(?:\.[a-z-]+)?(\/\d{7}))/i;

/**
 * @param {string} text
 * @returns {string[]}
 */
function wordsOf(text) {
  const plain = text.replace(/<\/?(?:i|b|sub|sup|span)\b[^>]*>/g, "").normalize("NFKD");
  return plain.toLowerCase().replace(/\p{M}/gu, "").match(/[\p{L}\p{N}+#]+/gu) ?? [];
}

/**
 * What another record of the same work would share with this one.
 * @param {Entry} entry
 */
function matchKeys({ title, author, DOI = "", URL = "", number = "" }) {
  const words = wordsOf(title);
  // Many works are called "Deep Learning".
  if (words.length && words.length < DISTINCT_TITLE_WORDS) {
    words.push(...wordsOf(author?.[0]?.family ?? author?.[0]?.literal ?? "").slice(-1));
  }
  const names = {
    title: words.join(""),
    doi: /10\.\d+\/\S+/.exec(DOI)?.[0].toLowerCase(),
    arxiv: ARXIV_MENTION.exec(`${number} ${URL} ${DOI}`)?.slice(1).join("").toLowerCase(),
    url: URL.replace(/^https?:\/\/(www\.)?|\/$/gi, ""),
  };
  return Object.entries(names).flatMap(([kind, name]) => (name ? [`${kind}:${name}`] : []));
}

/**
 * A library's items by their match keys. Those in the trash give way to any other.
 * @param {number} libraryID
 */
async function knownItems(libraryID) {
  const library = /** @type {Zotero.Library} */ (Zotero.Libraries.get(libraryID));
  const items = await regularItems(library, true);
  items.sort((one, other) => Number(other.deleted) - Number(one.deleted));
  return new Map(items.flatMap((item) => matchKeys(entryOf(item)).map((key) => [key, item])));
}

/**
 * The collection of this name, which is made if need be. The user may have moved a top one.
 * @param {string} name
 * @param {Zotero.Collection} [parent]
 */
async function collectionNamed(name, parent) {
  const libraryID = Zotero.Libraries.userLibraryID;
  const candidates = parent ? parent.getChildCollections() : collectionsOf(libraryID);
  const found = candidates.find((one) => one.name === name);
  if (found) return found;
  const collection = new Zotero.Collection({ name, libraryID });
  if (parent) collection.parentID = parent.id;
  await collection.saveTx({ skipSelect: true });
  return collection;
}

/**
 * Where a collection's recommendations go. It is known by its id, and is renamed along.
 * @param {Zotero.Collection} collection
 * @param {string} name
 * @param {Zotero.Collection} parent
 */
async function subcollectionFor(collection, name, parent) {
  const known = getJSONPref("subcollections");
  const before = known[collection.id];
  const found = parent.getChildCollections().find((one) => one.id === before?.id);
  if (found && found.name === before.name && found.name !== name) {
    found.name = name;
    await found.saveTx({ skipSelect: true });
  }
  const subcollection = found ?? (await collectionNamed(name, parent));
  known[collection.id] = { id: subcollection.id, name };
  setPref("subcollections", JSON.stringify(known));
  return subcollection;
}

/**
 * @param {Entry} entry
 * @param {Zotero.Collection | undefined} collection
 * @param {string} catalog
 */
async function createItem(entry, collection, catalog) {
  const item = new Zotero.Item();
  item.libraryID = collection?.libraryID ?? Zotero.Libraries.userLibraryID;
  // `note` would fill Extra with what becomes a child note and a link here.
  const { note: _extra, custom, ...fields } = entry;
  Zotero.Utilities.Item.itemFromCSLJSON(item, fields);
  item.setField("libraryCatalog", catalog);
  if (collection) item.addToCollection(collection.id);
  await item.saveTx({ skipSelect: true });
  const url = custom?.["pdf-url"];
  if (url) {
    const link = { url, parentItemID: item.id, contentType: "application/pdf", title: "PDF" };
    await Zotero.Attachments.linkFromURL({ ...link, saveOptions: { skipSelect: true } });
  }
  if (!entry.annote) return;
  const note = new Zotero.Item("note");
  note.libraryID = item.libraryID;
  note.parentID = item.id;
  note.setNote(Zotero.Utilities.text2html(entry.annote));
  await note.saveTx({ skipSelect: true });
}

/**
 * Makes an item, or files the one that the library has.
 * @param {Entry} entry
 * @param {Map<string, Zotero.Item>} known
 * @param {Zotero.Collection | undefined} collection
 * @param {string} catalog for a new item's Library Catalog
 */
async function fileEntry(entry, known, collection, catalog) {
  const matches = matchKeys(entry).flatMap((key) => known.get(key) ?? []);
  const item = matches.find((one) => !one.deleted);
  if (!item && matches.length) return "trashed";
  if (!item) {
    await createItem(entry, collection, catalog);
    return "created";
  }
  if (collection) {
    item.addToCollection(collection.id);
    await item.saveTx({ skipDateModifiedUpdate: true, skipSelect: true });
  }
  return "had";
}

/**
 * @param {Entry[]} entries
 * @param {Zotero.Collection} collection
 * @returns {Promise<string>} the outcome, in words
 */
async function importEntries(entries, collection) {
  const known = await knownItems(collection.libraryID);
  const counts = { created: 0, had: 0, trashed: 0 };
  for (const entry of entries) counts[await fileEntry(entry, known, collection, IMPORT_MARK)]++;
  return (
    `Imported ${counted(counts.created, "new paper")} into “${collection.name}”.` +
    (counts.had ? ` You already had ${counts.had}.` : "") +
    (counts.trashed ? ` Left ${counts.trashed} in the trash.` : "")
  );
}

/**
 * A paper that the user has picked is their own at once, so it is not marked as an import.
 * @param {Entry} entry
 * @param {Zotero.Collection} [collection] or else it goes into My Library
 * @returns {Promise<string>} the outcome, in words
 */
async function addEntry(entry, collection) {
  const known = await knownItems(collection?.libraryID ?? Zotero.Libraries.userLibraryID);
  if ((await fileEntry(entry, known, collection, "")) === "trashed") {
    throw new Problem("This paper is in Zotero’s trash. Restore it from there.");
  }
  return `Added to “${(collection ?? Zotero.Libraries.userLibrary).name}”.`;
}
