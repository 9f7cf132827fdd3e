declare function pref(name: string, value: string | number | boolean): void;
declare function setTimeout(callback: () => unknown, ms: number): number;
declare function clearTimeout(timer: number | undefined): void;

type MainWindow = _ZoteroTypes.MainWindow;

/** Zotero 10's plural getters, which zotero-types lacks. */
type Pane = _ZoteroTypes.ZoteroPane & {
  getSelectedCollections?(): Zotero.Collection[];
  getSelectedLibraryIDs?(): number[];
};

/** A library, or one collection of it. */
interface Source {
  libraryID: number;
  collectionKey?: string;
}

/** The part of CSL-JSON that the plugin writes or looks at. */
interface Entry {
  id: string;
  type: string;
  title: string;
  author?: { family?: string; given?: string; literal?: string }[];
  abstract?: string;
  issued?: { "date-parts": number[][] };
  volume?: string;
  DOI?: string;
  URL?: string;
  number?: string;
  "citation-key"?: string;
  annote?: string;
  note?: string;
  custom?: { groups?: string[]; "date-added"?: string; "pdf-url"?: string };
}

/** The name of a library or collection, and its entries. */
interface Contents {
  name: string;
  entries: Entry[];
}

/** A paper as the API describes it to its library's owner. */
interface Card {
  id: string;
  title: string;
  authors: string[];
  abstract: string;
  venue: string;
  page_url: string;
  reasons: { phrases: string[]; similar_to: string[]; authors: string[] };
  mark: { state: string | null } | null;
}

interface List {
  id: string;
  name: string;
  main: boolean;
  group: string | null;
  filtered: boolean;
  links: { rss: string };
}

interface RequestOptions {
  type?: string;
  body?: string;
  timeout?: number;
}

interface MenuEntry {
  label: string;
  /** Resolves to what the user is told, if anything. */
  run(window: MainWindow): Promise<string | void>;
}

/** zotero-types lacks a feed's own members, and demands settings that have defaults. */
type Feed = Omit<Zotero.Feed, "name"> & {
  name: string;
  url: string;
  lastCheckError: string | null;
  updateFeed(): Promise<void>;
};
type FeedSettings = _ZoteroTypes.Feed.Params;
