// The first view: the form above the list.

import { createForm } from "./create_form.js";
import { h } from "./dom.js";
import { linkList } from "./link_list.js";

/** @type {import("./app.js").View} */
export function homeView(session, { query }) {
  const create = createForm(session, query, () => list.open(new URLSearchParams()));
  const list = linkList(session, create.update);
  // The form must not wait for the list.
  list.open(query);
  return {
    title: "Links",
    content: h("div", { class: "stack" }, create.element, list.element),
    follow(place) {
      if (place.section !== "" || place.query.has("url")) return false;
      list.open(place.query);
      if (list.element.getBoundingClientRect().top < 0) list.element.scrollIntoView();
      return true;
    },
  };
}
