// A link's own page.

import { address, remember } from "./address.js";
import { api, linkName, linkPath } from "./api.js";
import { h, redraw } from "./dom.js";
import { dateTime, number } from "./format.js";
import { icon } from "./icons.js";
import { linkActions } from "./link_actions.js";
import { badges, qrFigure, shortAddress } from "./link_parts.js";
import { linkStats } from "./link_stats.js";
import { copyButton, fact } from "./widgets.js";

/** @import { Link } from "./api.js" */

/** @param {Link} link */
function facts(link) {
  const passedOn = [link.forwardQuery && "query", link.forwardPath && "path"].filter(Boolean);
  return h(
    "dl",
    { class: "facts" },
    fact("Owner", h("a", { href: address("", "", { userId: link.userId }) }, link.userId)),
    fact("Created", dateTime(link.creationTime)),
    fact("Starts", link.startTime && dateTime(link.startTime)),
    fact("Expires", link.expirationTime ? dateTime(link.expirationTime) : "Never"),
    fact("Visit limit", link.maxVisits !== null && number(link.maxVisits)),
    fact("Redirect", String(link.redirectStatus)),
    fact("Passes on", passedOn.join(" and ")),
    fact("Also works as", link.otherKeys.join(", ")),
    fact("ID", h("a", { href: address("ids", link.id, { layout: "twitter" }) }, link.id)),
  );
}

/**
 * @param {Link} link
 * @param {HTMLElement[]} actions
 */
function summary(link, actions) {
  return h(
    "div",
    { class: "share" },
    h(
      "div",
      { class: "stack" },
      h("h1", { class: "address" }, shortAddress(link)),
      h(
        "div",
        { class: "target" },
        h(
          "p",
          { class: "row" },
          link.title && h("strong", { dir: "auto" }, link.title),
          ...badges(link),
        ),
        h(
          "a",
          { class: "muted", href: link.longURL, target: "_blank", rel: "noreferrer" },
          link.longURL,
        ),
      ),
      h(
        "div",
        { class: "row" },
        copyButton(link.shortURL, { style: "primary", subject: linkName(link) }),
        ...actions,
      ),
    ),
    qrFigure(link),
  );
}

/** @type {import("./app.js").View} */
export async function linkView(session, { item: key }) {
  const [first, stats] = await Promise.all([api("GET", linkPath(key)), linkStats(key)]);
  const head = h("div", { class: "card panel stack" });

  /** @param {Link} link */
  function draw(link) {
    const actions = linkActions(session, link, {
      style: "",
      changed: draw,
      deleted: () => location.replace(address("")),
    });
    redraw(head, summary(link, actions), facts(link));
    remember(head, address("links", linkName(link)));
  }

  draw(first);
  const back = h("a", { class: "button quiet back", href: address("") }, icon("back"), "All links");
  return { title: key, content: h("div", { class: "stack" }, back, head, stats) };
}
