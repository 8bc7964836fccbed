// The searchable list. It asks for one page at a time, by cursor, and never for a total.

import { address, remember } from "./address.js";
import { api, asProblem } from "./api.js";
import { h, redraw } from "./dom.js";
import { VERBATIM, input } from "./forms.js";
import { icon } from "./icons.js";
import { linkActions } from "./link_actions.js";
import { linkRow } from "./link_row.js";
import { button, emblem } from "./widgets.js";

/** @import { Link, Session } from "./api.js" */
/** @typedef {{links: Link[], nextCursor: string | null}} Page */

const PAGE_SIZE = 20;
const TYPING_PAUSE_MS = 200;

/** @param {boolean} isFiltered */
const nothingFound = (isFiltered) =>
  h(
    "div",
    { class: "empty" },
    emblem(isFiltered ? "search" : "link"),
    h("h3", {}, isFiltered ? "No links match" : "No links yet"),
    h(
      "p",
      { class: "muted" },
      isFiltered
        ? "Try a part of the alias, the title or the long URL."
        : "Paste a URL above to make the first one.",
    ),
  );

/**
 * @param {Session} session
 * @param {(id: string, link?: Link) => void} updated Told of an edit, or without `link` of a deletion.
 */
export function linkList(session, updated) {
  const filter = { tag: "", userId: "" };
  /** @type {string[]} The cursor of each page after the first, up to the one shown. */
  let cursors = [];
  let latestLoad = 0;
  let typingTimer = 0;

  const search = input("search", {
    ...VERBATIM,
    type: "search",
    placeholder: "Search links",
    "aria-label": "Search links",
  });
  const heading = h("div", { class: "row" });
  const results = h("div", { class: "results" });
  const announcer = h("p", { class: "unseen", role: "status" });
  const element = h(
    "section",
    { class: "card", "aria-label": "Links" },
    h(
      "div",
      { class: "card-head row spread" },
      heading,
      h("div", { class: "search", role: "search" }, icon("search"), search),
    ),
    results,
    announcer,
  );

  /** @param {string[]} [pageCursors] */
  function goTo(pageCursors = []) {
    cursors = pageCursors;
    remember(
      element,
      address("", "", { search: search.value, ...filter, after: cursors.join(".") }),
    );
    return load();
  }

  /**
   * @param {keyof typeof filter} name
   * @param {string} label
   */
  function filterChip(name, label) {
    const clear = () => {
      filter[name] = "";
      goTo();
    };
    const attributes = {
      class: "button filter",
      "aria-label": `Clear the filter ${label}`,
      onclick: clear,
    };
    return (
      filter[name] && h("button", attributes, h("span", { class: "clipped" }, label), icon("close"))
    );
  }

  /** @param {Page} page */
  function pager({ nextCursor }) {
    if (!nextCursor && cursors.length === 0) return undefined;
    /** @param {string[]} pageCursors */
    const turn = (pageCursors) => goTo(pageCursors).then(() => element.scrollIntoView());
    const [previous, next] = [cursors.slice(0, -1), [...cursors, nextCursor ?? ""]];
    const newer = button("Newer", { style: "quiet", icon: "back" }, () => turn(previous));
    const older = button("Older", { style: "quiet" }, () => turn(next));
    older.append(icon("forward"));
    newer.disabled = cursors.length === 0;
    older.disabled = !nextCursor;
    const place = h("span", { class: "hint" }, `Page ${cursors.length + 1}`);
    return h("nav", { class: "pager row spread", "aria-label": "Pages" }, newer, place, older);
  }

  /** @param {Link} link */
  const row = (link) =>
    linkRow(
      link,
      linkActions(session, link, {
        style: "quiet square",
        changed: (saved) => load().then(() => updated(link.id, saved)),
        deleted: () => load().then(() => updated(link.id)),
      }),
    );

  /** @param {Page} page */
  function draw(page) {
    const title = h("h2", {}, session.role === "member" ? "Your links" : "Links");
    redraw(
      heading,
      title,
      filterChip("tag", `#${filter.tag}`),
      filterChip("userId", `by ${filter.userId}`),
    );
    const rows = page.links.length > 0 && h("ul", { class: "records" }, ...page.links.map(row));
    redraw(
      results,
      rows || nothingFound(Boolean(search.value || filter.tag || filter.userId)),
      pager(page),
    );
    announcer.textContent = `Page ${cursors.length + 1}, links shown: ${page.links.length}`;
  }

  /** @returns {Promise<void>} */
  async function load() {
    const thisLoad = ++latestLoad;
    const wanted = {
      search: search.value.trim(),
      ...filter,
      cursor: cursors.at(-1) ?? "",
      limit: String(PAGE_SIZE),
    };
    results.setAttribute("aria-busy", "true");
    /** @type {Page | Error} */
    const page = await api("GET", `links?${new URLSearchParams(wanted)}`).catch(asProblem);
    if (thisLoad !== latestLoad) return;
    results.removeAttribute("aria-busy");
    if (page instanceof Error) {
      const retry = h(
        "p",
        {},
        button("Try again", {}, () => goTo()),
      );
      redraw(results, h("div", { class: "empty" }, h("p", { role: "alert" }, page.message), retry));
    } else if (page.links.length === 0 && cursors.length > 0) {
      await goTo(cursors.slice(0, -1));
    } else {
      draw(page);
    }
  }

  search.addEventListener("input", () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => goTo(), TYPING_PAUSE_MS);
  });

  /** @param {URLSearchParams} query As the list's own address holds it. */
  function open(query) {
    search.value = query.get("search") ?? "";
    filter.tag = query.get("tag") ?? "";
    filter.userId = query.get("userId") ?? "";
    return goTo(query.get("after")?.split("."));
  }

  return { element, open };
}
