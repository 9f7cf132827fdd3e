// Zotero's libraries, items and collections, refusing what the application refuses.
import assert from "node:assert/strict";

const COMMON = ["title", "abstractNote", "date", "url", "extra", "libraryCatalog"];
// By item type: its own fields, and its name for each base field that it renames.
const TYPES = {
  conferencePaper: {
    csl: "paper-conference",
    fields: [...COMMON, "DOI", "volume", "pages", "publisher", "series", "conferenceName"],
    renamed: { publicationTitle: "proceedingsTitle" },
  },
  journalArticle: {
    csl: "article-journal",
    fields: [...COMMON, "DOI", "volume", "pages", "publicationTitle", "callNumber"],
  },
  preprint: { csl: "article", fields: [...COMMON, "DOI"], renamed: { number: "archiveID" } },
  book: { csl: "book", fields: [...COMMON, "volume", "publisher"] },
  case: { fields: ["abstractNote", "url"], renamed: { title: "caseName", date: "dateDecided" } },
  attachment: { fields: ["title", "url"] },
  note: { fields: [] },
};
const ALL_FIELDS = Object.values(TYPES)
  .flatMap(({ fields, renamed = {} }) => [...fields, ...Object.entries(renamed).flat()])
  .concat("citationKey");
const FROM_CSL = {
  title: "title",
  abstract: "abstractNote",
  DOI: "DOI",
  URL: "url",
  volume: "volume",
  "container-title": "publicationTitle",
  "event-title": "conferenceName",
  note: "extra",
};

/** An object on which a member that the fake lacks is an error, and not `undefined`. */
export function strict(name, object) {
  return new Proxy(object, {
    get(target, key, receiver) {
      const probed = typeof key === "symbol" || key === "then";
      assert.ok(probed || key in target, `${name}.${String(key)} is not in the fake`);
      return Reflect.get(target, key, receiver);
    },
  });
}

export function fakeData(version, notify) {
  const [libraries, items, collections] = [new Map(), [], []];
  const citationKey = version >= 8 ? ["citationKey"] : [];
  let lastID = 0;

  function addLibrary(name, libraryType) {
    const library = { libraryID: libraries.size + 1, name, libraryType, loaded: false };
    library.editable = libraryType !== "feed";
    library.waitForDataLoad = async (type) => void (library.loaded ||= type === "item");
    libraries.set(library.libraryID, strict("Library", library));
    return libraries.get(library.libraryID);
  }

  class DataObject {
    id = null;
    key = null;
    libraryID = null;
    parentID = false;
    deleted = false;

    async store(all, type) {
      await null;
      assert.notEqual(libraries.get(this.libraryID).libraryType, "feed");
      const event = this.id ? "modify" : "add";
      if (!this.id) {
        this.id = ++lastID;
        this.key = `KEY${String(this.id).padStart(5, "2")}`;
        all.push(this);
      }
      notify(event, type, [this.id]);
    }
  }

  class Collection extends DataObject {
    constructor(settings = {}) {
      super();
      this.name = "";
      return Object.assign(strict("Collection", this), settings);
    }

    getChildCollections() {
      return collections.filter((one) => one.parentID === this.id && !one.deleted);
    }

    saveTx() {
      assert.ok(this.name, "Collection name is empty");
      return this.store(collections, "collection");
    }
  }

  class Item extends DataObject {
    fields = {};
    creators = [];
    collections = [];
    savedCollections = [];
    note = "";
    dateAdded = "2024-03-09 23:59:59";
    modified = 0;
    isFeedItem = false;

    constructor(itemType = null) {
      super();
      this.itemType = itemType;
      return strict("Item", this);
    }

    get topLevelItem() {
      return items.find((one) => one.id === this.parentID) ?? this;
    }

    isRegularItem() {
      return !["note", "attachment"].includes(this.itemType);
    }

    requireData() {
      assert.ok(!this.id || libraries.get(this.libraryID).loaded, "Item data not loaded");
    }

    /** The type's own name for a field, if it has the field. */
    fieldName(name) {
      assert.ok(ALL_FIELDS.includes(name), `Invalid field '${name}'`);
      const { fields, renamed = {} } = TYPES[this.itemType];
      const own = renamed[name] ?? name;
      return [...fields, ...citationKey, ...Object.values(renamed)].includes(own) && own;
    }

    getField(name, _unformatted, includeBaseMapped) {
      this.requireData();
      if (name === "year") {
        const date = this.getField("date", true, true);
        return date && (/\d{4}/.exec(date)?.[0] ?? "0000");
      }
      return this.fields[includeBaseMapped ? this.fieldName(name) : name] ?? "";
    }

    setField(name, value) {
      assert.ok(this.fieldName(name), `'${name}' is not a valid field for ${this.itemType}`);
      this.fields[this.fieldName(name)] = value;
    }

    getCreatorsJSON() {
      this.requireData();
      return this.creators;
    }

    getCollections() {
      this.requireData();
      return [...this.collections];
    }

    addToCollection(id) {
      const collection = collections.find((one) => one.id === id);
      assert.equal(collection?.libraryID, this.libraryID, "Invalid collection");
      if (!this.getCollections().includes(id)) this.collections.push(id);
    }

    setNote(html) {
      assert.ok(!this.isRegularItem(), "setNote() can only be called on notes and attachments");
      this.note = html;
    }

    saveTx({ skipDateModifiedUpdate } = {}) {
      assert.ok(this.itemType, "Item type must be set before saving");
      assert.ok(!this.parentID || !this.isRegularItem(), "A regular item has no parent");
      if (this.id && !skipDateModifiedUpdate) this.modified++;
      this.savedCollections = [...this.collections];
      return this.store(items, "item");
    }
  }

  function itemFromCSLJSON(item, csl) {
    item.itemType = Object.keys(TYPES).find((name) => TYPES[name].csl === csl.type);
    assert.ok(item.itemType, "No 'type' provided in CSL-JSON");
    for (const [variable, name] of Object.entries(FROM_CSL)) {
      if (variable in csl && item.fieldName(name)) item.setField(name, csl[variable]);
    }
    if (csl.issued) item.setField("date", String(csl.issued["date-parts"][0][0]));
    item.creators = Array.from(csl.author ?? [], ({ family, given, literal }) => ({
      creatorType: "author",
      ...(literal ? { name: literal } : { firstName: given, lastName: family }),
    }));
  }

  async function linkFromURL({ url, parentItemID, title }) {
    assert.match(url, /^https?:/, "Invalid URL");
    const link = new Item("attachment");
    link.libraryID = items.find((item) => item.id === parentItemID).libraryID;
    link.parentID = parentItemID;
    link.fields = { title, url };
    await link.saveTx();
    return link;
  }

  const userLibrary = addLibrary("My Library", "user");
  const classes = {
    Item,
    Collection,
    Attachments: strict("Attachments", { linkFromURL }),
    Libraries: strict("Libraries", {
      userLibrary,
      userLibraryID: userLibrary.libraryID,
      get: (id) => libraries.get(id) ?? false,
    }),
    Items: strict("Items", {
      getAll: async (libraryID, onlyTopLevel, includeDeleted) =>
        items
          .filter((one) => one.libraryID === libraryID && (includeDeleted || !one.deleted))
          .filter((one) => !(onlyTopLevel && one.parentID))
          .reverse(), // the query has no ORDER BY
    }),
    Collections: strict("Collections", {
      getByLibrary: (libraryID) =>
        collections.filter((one) => one.libraryID === libraryID && !one.parentID && !one.deleted),
    }),
    Utilities: strict("Utilities", {
      Item: strict("Utilities.Item", { itemFromCSLJSON }),
      text2html: (text) => `<p>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`,
    }),
  };
  return { classes, libraries, items, collections, addLibrary };
}
