// One link in the list.

import { address } from "./address.js";
import { linkName } from "./api.js";
import { h } from "./dom.js";
import { count, dateTime, fromNow, number, withoutScheme } from "./format.js";
import { badges, whyStopped } from "./link_parts.js";
import { copyButton, monogram } from "./widgets.js";

/** @import { Link } from "./api.js" */

/** @param {string} url */
const siteOf = (url) =>
  withoutScheme(url)
    .replace(/^www\./i, "")
    .split(/[/?#]/)[0];

/** @param {Link} link */
const visitsOf = (link) =>
  link.maxVisits === null
    ? count(link.visits, "visit")
    : `${number(link.visits)} of ${count(link.maxVisits, "visit")}`;

/**
 * @param {Link} link
 * @param {HTMLElement[]} actions
 */
export function linkRow(link, actions) {
  return h(
    "li",
    { class: whyStopped(link) ? "link stopped" : "link" },
    monogram(siteOf(link.longURL)),
    h(
      "div",
      { class: "summary" },
      h(
        "div",
        { class: "row" },
        h("a", { class: "key clipped", href: address("links", linkName(link)) }, linkName(link)),
        link.title && h("bdi", { class: "title clipped" }, link.title),
        ...badges(link),
      ),
      h("p", { class: "hint clipped", title: link.longURL }, withoutScheme(link.longURL)),
    ),
    h(
      "div",
      { class: "tally" },
      h("p", { class: "clipped" }, visitsOf(link)),
      h(
        "p",
        { class: "hint clipped", title: `${dateTime(link.creationTime)}, by ${link.userId}` },
        fromNow(link.creationTime),
      ),
    ),
    h(
      "div",
      { class: "actions" },
      copyButton(link.shortURL, { style: "quiet square", subject: linkName(link) }),
      ...actions,
    ),
  );
}
