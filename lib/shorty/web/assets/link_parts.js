// The ways in which a link is shown.

import { address } from "./address.js";
import { apiUrl, linkName, linkPath } from "./api.js";
import { h } from "./dom.js";
import { fromNow, withoutScheme } from "./format.js";
import { icon } from "./icons.js";
import { badge } from "./widgets.js";

/** @import { Link } from "./api.js" */

/**
 * Why a link no longer redirects, if it does not.
 * @param {Link} link
 */
export function whyStopped(link) {
  if (link.disabled) return "Disabled";
  if (link.expirationTime && Date.parse(link.expirationTime) <= Date.now()) return "Expired";
  if (link.maxVisits !== null && link.visits >= link.maxVisits) return "Used up";
  return undefined;
}

/** @param {Link} link */
function stateBadge(link) {
  const stopped = whyStopped(link);
  if (stopped) return badge(stopped, "stopped");
  if (link.startTime && Date.parse(link.startTime) > Date.now()) {
    return badge(`Starts ${fromNow(link.startTime)}`, "warning");
  }
  return link.expirationTime && badge(`Expires ${fromNow(link.expirationTime)}`, "warning");
}

/**
 * Its state, and its tags as links to the list.
 * @param {Link} link
 */
export const badges = (link) => [
  stateBadge(link),
  link.hasPassword && badge("Password", "good"),
  ...link.tags.map((tag) => h("a", { class: "badge", href: address("", "", { tag }) }, `#${tag}`)),
];

/** @param {Link} link */
export function shortAddress(link) {
  const shown = withoutScheme(link.shortURL);
  const keyStart = shown.lastIndexOf("/") + 1;
  return h(
    "a",
    { href: link.shortURL, target: "_blank", rel: "noreferrer" },
    h("span", { class: "origin" }, shown.slice(0, keyStart)),
    h("wbr"),
    shown.slice(keyStart),
  );
}

/** @param {Link} link */
export function qrFigure(link) {
  /** @param {string} type */
  const url = (type) => apiUrl(`${linkPath(linkName(link))}/qr.${type}`);
  /** @param {string} type */
  const download = (type) =>
    h(
      "a",
      { class: "button quiet", href: url(type), download: `${link.key}.${type}` },
      icon("download"),
      h("span", { class: "unseen" }, "Download the QR code as "),
      type.toUpperCase(),
    );
  return h(
    "figure",
    { class: "qr" },
    h("img", { src: url("svg"), alt: `QR code of ${link.shortURL}`, width: 150, height: 150 }),
    h("figcaption", {}, download("png"), download("svg")),
  );
}
