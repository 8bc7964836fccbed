// The page's own addresses. They live in the fragment, since every path may be a short link.

/**
 * @typedef {object} Place
 * @property {string} section
 * @property {string} item
 * @property {URLSearchParams} query
 */

/** @returns {Place} */
export function currentPlace() {
  const [, section = "", item = "", query = ""] =
    /^#\/([^/?]*)\/?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  const place = { section, item, query: new URLSearchParams(query) };
  try {
    return { ...place, item: decodeURIComponent(item) };
  } catch {
    return place;
  }
}

/**
 * @param {string} section
 * @param {string} [item]
 * @param {Record<string, string>} [query] Empty values are left out.
 */
export function address(section, item = "", query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${section}${item && `/${encodeURIComponent(item)}`}${search && `?${search}`}`;
}

/**
 * Records where a view has got to, for Reload and Back, unless the user has left it.
 * @param {Element} view
 * @param {string} hash
 */
export function remember(view, hash) {
  if (view.isConnected) history.replaceState(null, "", hash);
}
