// Calls the public API.

/**
 * @typedef {object} Session
 * @property {string} userId
 * @property {"admin" | "member" | "local"} role
 * @property {string} baseURL
 * @property {boolean} [byProxy] A proxy names the user, so the page cannot sign them out.
 */

/**
 * The OpenID Connect provider; empty if the server has none.
 * @typedef {{issuer?: string, signInURL?: string}} Provider
 */

/**
 * @typedef {object} Link
 * @property {string} key
 * @property {string} shortURL
 * @property {string} longURL
 * @property {string} id
 * @property {string} userId
 * @property {string[]} otherKeys
 * @property {string | null} title
 * @property {string[]} tags
 * @property {string} creationTime
 * @property {string | null} expirationTime
 * @property {string | null} startTime
 * @property {number | null} maxVisits
 * @property {number} redirectStatus
 * @property {boolean} forwardQuery
 * @property {boolean} forwardPath
 * @property {boolean} hasPassword
 * @property {boolean} disabled
 * @property {number} visits
 * @property {string | null} domain
 */

/** A failure that the user can read, and the form field at fault, if any. */
export class Problem extends Error {
  /**
   * @param {string} detail
   * @param {string} [field]
   */
  constructor(detail, field) {
    super(`${detail.charAt(0).toUpperCase()}${detail.slice(1)}.`);
    this.field = field;
  }
}

/**
 * Rethrows anything but a Problem, since that is a bug and belongs in the console.
 * @param {unknown} error
 */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}

/** @param {string} path Below `/api/v1/`. */
export function apiUrl(path) {
  return new URL(`../api/v1/${path}`, import.meta.url).href;
}

/**
 * What the API takes for this very link. A bare key would be the default domain's.
 * @param {Link} link
 */
export function linkName(link) {
  return link.domain ? link.shortURL.replace(/^https?:\/\//, "") : link.key;
}

/** @param {string} key A key, or a link's name. */
export function linkPath(key) {
  return `links/${encodeURIComponent(key)}`;
}

/**
 * Resolves to the reply's JSON, or rejects with a Problem. When the sign-in turns out to have
 * ended, it also sends the window a `sessionend` event.
 * @param {"GET" | "POST" | "PATCH" | "DELETE"} method
 * @param {string} path Below `/api/v1/`.
 * @param {{body?: object, token?: string}} [options]
 * @returns {Promise<any>}
 */
export async function api(method, path, { body, token } = {}) {
  const headers = new Headers();
  if (body) headers.set("Content-Type", "application/json");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const reply = await fetch(apiUrl(path), { method, headers, body: JSON.stringify(body) }).catch(
    () => {
      throw new Problem("the server cannot be reached; check your connection and try again");
    },
  );
  if (reply.status === 204) return undefined;
  const json = await reply.json().catch(() => undefined);
  if (reply.ok && json) return json;
  if (reply.status === 401) {
    if (token) throw new Problem("that token is wrong, expired or revoked", "token");
    window.dispatchEvent(new Event("sessionend"));
    throw new Problem("you were signed out; try again");
  }
  throw new Problem(
    json?.detail ?? `the server's answer (${reply.status}) cannot be read`,
    json?.field,
  );
}

/**
 * As of the last call of `currentSession`.
 * @type {Provider}
 */
export let provider = {};

/** @returns {Promise<Session | undefined>} */
export async function currentSession() {
  const status = await api("GET", "session/status");
  provider = { issuer: status.issuer, signInURL: status.signInURL };
  return status.signedIn ? status : undefined;
}
