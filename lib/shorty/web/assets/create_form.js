// Makes a link, and shows it ready to copy.

import { address } from "./address.js";
import { Problem, api, linkName } from "./api.js";
import { buttonRow } from "./dialog.js";
import { fill, h } from "./dom.js";
import { VERBATIM, field, form, input, submitButton } from "./forms.js";
import { icon } from "./icons.js";
import { linkOptions } from "./link_options.js";
import { qrFigure, shortAddress } from "./link_parts.js";
import { copyButton } from "./widgets.js";

/** @import { Link, Session } from "./api.js" */

/** @param {Link} link */
function resultCard(link) {
  return h(
    "section",
    { class: "card panel share fresh", "aria-label": "Your short link" },
    h(
      "div",
      { class: "stack" },
      h(
        "div",
        {},
        h("p", { class: "address" }, shortAddress(link)),
        h("p", { class: "muted clipped" }, link.longURL),
      ),
      h(
        "div",
        { class: "row" },
        copyButton(link.shortURL, { style: "primary", subject: link.shortURL }),
        h(
          "a",
          { class: "button", href: address("links", linkName(link)) },
          icon("chart"),
          "Details",
        ),
      ),
    ),
    qrFigure(link),
  );
}

/**
 * @param {Session} session
 * @param {URLSearchParams} prefilled The `url` and `title` that the bookmarklet sends, or the
 *   `alias` and `domain` of a visit that missed.
 * @param {() => unknown} created
 */
export function createForm(session, prefilled, created) {
  const target = input("longURL", {
    ...VERBATIM,
    inputmode: "url",
    placeholder: "Paste a long URL",
    "data-first": true,
  });
  const paste = field(h("span", { class: "unseen" }, "Long URL"), target, { style: "paste" });
  paste.append(submitButton("Shorten"));
  const panel = h("div");
  const more = h(
    "details",
    { class: "options" },
    h("summary", { class: "button quiet" }, "Alias, expiry and more", icon("down")),
    h(
      "div",
      { class: "card panel stack" },
      panel,
      buttonRow(submitButton("Shorten with these options")),
    ),
  );
  const result = h("div", { hidden: true });

  let options = linkOptions(session);
  fill(panel, options.element);
  target.value = prefilled.get("url") ?? "";
  options.title.value = prefilled.get("title") ?? "";
  options.alias.value = prefilled.get("alias") ?? "";
  more.open = Boolean(options.title.value || options.alias.value);
  let domain = prefilled.get("domain") ?? undefined;

  /** @type {Link | undefined} */
  let shown;

  /** @param {Link | undefined} link */
  function show(link) {
    shown = link;
    result.hidden = !link;
    fill(result, link && resultCard(link));
  }

  async function shorten() {
    if (!target.value.trim())
      throw new Problem("paste the URL that you want to shorten", target.name);
    const body = { longURL: target.value, domain, ...options.changes() };
    show(await api("POST", "links", { body }));
    domain = undefined;
    target.value = "";
    options = linkOptions(session);
    fill(panel, options.element);
    more.open = false;
    // So that a second Enter copies it.
    result.querySelector("button")?.focus();
    created();
  }

  return {
    element: h(
      "div",
      { class: "create stack" },
      h("h1", {}, "Long link in. ", h("em", {}, "Short link out.")),
      form("", shorten, paste, more),
      result,
    ),
    /**
     * Keeps the card true when its link is changed elsewhere on the page.
     * @param {string} id
     * @param {Link} [link] Absent if it was deleted.
     */
    update(id, link) {
      if (shown?.id === id) show(link);
    },
  };
}
