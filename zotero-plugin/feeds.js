// Zotero's subscriptions to bibscout's lists.

const FEED_REFRESH_MINUTES = 60;

/** @param {List} list */
function feedName(list) {
  return list.main ? "bibscout" : `bibscout: ${list.name}`;
}

/**
 * Gives each subscription its list's present address, and its name unless the user has set one.
 * @param {Service} service
 * @returns {Promise<List[]>} all the lists
 */
async function updateFeeds(service) {
  /** @type {{items: List[]}} */
  const { items } = await service.get("/lists");
  /** By list id, as they were last seen. @type {Record<string, {url: string, name: string}>} */
  const known = getJSONPref("feeds");
  for (const list of items) {
    const [before, now] = [known[list.id], { url: list.links.rss, name: feedName(list) }];
    /** @type {Feed | undefined} */
    const feed = Zotero.Feeds.getByURL(now.url) || (before && Zotero.Feeds.getByURL(before.url));
    if (!feed) continue;
    const name = feed.name === before?.name ? now.name : feed.name;
    if (feed.url !== now.url || feed.name !== name) {
      if (feed.url !== now.url) feed.url = now.url;
      feed.name = name;
      await feed.saveTx();
    }
    known[list.id] = now;
  }
  setPref("feeds", JSON.stringify(known));
  return items;
}

/**
 * @param {List} list
 * @returns {Promise<string>} the outcome, in words
 */
async function subscribeTo(list) {
  const [url, name] = [list.links.rss, feedName(list)];
  /** @type {Feed | undefined} */
  const existing = Zotero.Feeds.getByURL(url);
  const settings = { name, url, refreshInterval: FEED_REFRESH_MINUTES };
  const feed =
    existing || /** @type {Feed} */ (new Zotero.Feed(/** @type {FeedSettings} */ (settings)));
  if (!existing) await feed.saveTx();
  setPref("feeds", JSON.stringify({ ...getJSONPref("feeds"), [list.id]: { url, name } }));
  await feed.updateFeed();
  if (feed.lastCheckError) {
    throw new Problem(
      `“${feed.name}” is under Feeds, but Zotero could not read it (${feed.lastCheckError}). ` +
        "It tries again every hour.",
    );
  }
  return existing ? `You already subscribe to “${feed.name}”.` : `“${name}” is now under Feeds.`;
}
