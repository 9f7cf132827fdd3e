// The settings, and requests to bibscout.

const PREFS = "extensions.bibscout.";
const TIMEOUT_MS = 120_000;
const JSON_TYPE = "application/json";
const HOW_TO_CONNECT =
  "Press “Connect Zotero” on your library’s page in bibscout, and paste the string into " +
  "Settings › bibscout.";

/** @param {string} name */
function getPref(name) {
  return Zotero.Prefs.get(PREFS + name, true);
}

/**
 * @param {string} name
 * @param {string} value
 */
function setPref(name, value) {
  Zotero.Prefs.set(PREFS + name, value, true);
}

/**
 * A setting that holds an object.
 * @param {string} name
 */
function getJSONPref(name) {
  return parseJSON(String(getPref(name))) ?? {};
}

/** An expected failure, whose message names the cause and the remedy. */
class Problem extends Error {}

/** bibscout lacks what was asked for. */
class Missing extends Problem {}

/** bibscout will not take an upload as things stand. */
class Conflict extends Problem {}

/** A failure that may pass by itself. */
class Outage extends Problem {
  /** @param {string} message */
  constructor(message, waitMs = 0) {
    super(message);
    this.waitMs = waitMs;
  }
}

/** @param {unknown} error */
function inWords(error) {
  if (error instanceof Problem) return error.message;
  Zotero.logError(/** @type {Error} */ (error));
  return `Something unexpected went wrong (${error}). Tools › Developer › Error Console has more.`;
}

/** The pasted string, which is the library's address in the API, "#" and a token. */
function connection() {
  const pasted = String(getPref("connection")).trim();
  const parts = /^((https?:\/\/[^\s/#]+)[^\s#]*\/api\/v1\/libraries\/\w+)#([\w-]+)$/.exec(pasted);
  if (!parts) {
    const cause = pasted ? "That is not a whole connection string" : "Zotero is not connected";
    throw new Problem(`${cause}. ${HOW_TO_CONNECT}`);
  }
  return { address: parts[1], origin: parts[2], token: parts[3] };
}

class Service {
  closed = false;
  /** @type {Promise<unknown>} */
  #lastTask = Promise.resolve();
  /** @type {Set<XMLHttpRequest>} */
  #underWay = new Set();

  /**
   * Runs a task once all earlier ones have ended, so that no two sends or imports overlap.
   * @template T
   * @param {() => Promise<T>} task
   */
  inTurn(task) {
    const result = this.#lastTask.then(() => (this.closed ? undefined : task()));
    this.#lastTask = result.catch(() => {});
    return result;
  }

  close() {
    this.closed = true;
    for (const request of this.#underWay) request.abort();
  }

  /**
   * @param {string} path below the library's address
   * @param {RequestOptions} [options]
   */
  get(path, options) {
    return this.#request("GET", path, options);
  }

  /**
   * @param {string} path
   * @param {object} value
   * @param {RequestOptions} [options]
   */
  post(path, value, options) {
    const body = JSON.stringify(value);
    return this.#request("POST", path, { ...options, type: JSON_TYPE, body });
  }

  /**
   * @param {string} path
   * @param {object} value
   */
  patch(path, value) {
    return this.#request("PATCH", path, { type: JSON_TYPE, body: JSON.stringify(value) });
  }

  /**
   * @param {string} path
   * @param {Contents} contents
   * @param {Record<string, string | boolean>} fields
   */
  upload(path, { name, entries }, fields = {}) {
    // Zotero 7 gives plugins no FormData. No line of the JSON can start like the boundary.
    const parts = [
      [`name="file"; filename="${name.replace(/["/\\\s]+/g, " ")}"`, JSON.stringify(entries)],
      ...Object.entries(fields).map(([field, value]) => [`name="${field}"`, value]),
    ].map(([head, value]) => `Content-Disposition: form-data; ${head}\r\n\r\n${value}\r\n`);
    const body = `${parts.map((part) => `--entries\r\n${part}`).join("")}--entries--\r\n`;
    return this.#request("PUT", path, { type: "multipart/form-data; boundary=entries", body });
  }

  /**
   * Not by Zotero.HTTP, which refuses even this machine while offline, retries for up to an hour,
   * and logs the start of each body.
   * @param {string} method
   * @param {string} path
   * @param {RequestOptions} [options]
   * @returns {Promise<any>} the reply's JSON
   */
  async #request(method, path, { type, body, timeout = TIMEOUT_MS } = {}) {
    if (this.closed) throw new Problem("The plugin has been turned off.");
    const { address, origin, token } = connection();
    const request = new XMLHttpRequest();
    this.#underWay.add(request);
    request.open(method, address + path);
    request.timeout = timeout;
    request.setRequestHeader("Authorization", `Bearer ${token}`);
    if (type) request.setRequestHeader("Content-Type", type);
    await new Promise((resolve) => {
      request.addEventListener("loadend", resolve);
      request.send(body ?? null);
    });
    this.#underWay.delete(request);
    return readReply(request, origin);
  }
}

/**
 * @param {XMLHttpRequest} request
 * @param {string} origin
 */
function readReply(request, origin) {
  const { status } = request;
  if (!status) {
    throw new Outage(`bibscout does not answer at ${origin}. Check that “bibscout serve” runs.`);
  }
  if (status === 401) {
    throw new Problem(`bibscout no longer accepts this connection. ${HOW_TO_CONNECT}`);
  }
  const reply = parseJSON(request.responseText ?? "");
  if (status < 300 && reply) return reply;
  const message =
    reply?.error?.message ??
    (status === 413
      ? `The library is too large for ${origin}. Send only one collection.`
      : `The answer from ${origin} (status ${status}) is not bibscout’s. Is it running there?`);
  // A proxy or a network's login page answers for bibscout only for a while.
  if (status === 429 || status >= 500 || (!reply?.error && status !== 413)) {
    throw new Outage(message, 1000 * Number(request.getResponseHeader("Retry-After")) || 0);
  }
  throw new (status === 404 ? Missing : status === 409 ? Conflict : Problem)(message);
}

/** @param {string} text */
function parseJSON(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
