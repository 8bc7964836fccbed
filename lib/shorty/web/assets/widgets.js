// Small parts that several views use.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/** @import { Child } from "./dom.js" */

const TICK_SHOWN_MS = 1500;

/**
 * @typedef {object} Look
 * @property {string} [style] Classes besides `button`. With `square`, only the icon shows.
 * @property {import("./icons.js").IconName} [icon]
 * @property {string} [subject] What it acts on, for those who cannot see its row.
 */

/**
 * @param {string} label
 * @param {Look} look
 * @param {() => unknown} onclick
 */
export function button(label, { style = "", icon: name, subject }, onclick) {
  const isSquare = style.includes("square");
  const fullLabel = subject ? `${label} ${subject}` : label;
  return h(
    "button",
    {
      type: "button",
      class: `button ${style}`,
      title: isSquare && label,
      "aria-label": fullLabel,
      "data-control": fullLabel,
      onclick,
    },
    name && icon(name),
    !isSquare && label,
  );
}

/**
 * The clipboard API exists only over HTTPS and on localhost.
 * @param {string} text
 */
function copyByCommand(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return copied;
}

/**
 * @param {string} text
 * @param {Look} look
 */
export function copyButton(text, look) {
  const control = button("Copy", { ...look, icon: "copy" }, async () => {
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    if (!copied && !copyByCommand(text)) return toast("Select the text and copy it yourself.");
    toast("Copied");
    control.firstChild?.replaceWith(icon("check"));
    setTimeout(() => control.firstChild?.replaceWith(icon("copy")), TICK_SHOWN_MS);
  });
  return control;
}

/**
 * @param {string} text
 * @param {"" | "good" | "warning" | "stopped"} [tone]
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/**
 * @param {string} title
 * @param {string} summary
 */
export const intro = (title, summary) =>
  h("header", { class: "intro" }, h("h1", {}, title), h("p", { class: "muted" }, summary));

/**
 * @param {import("./icons.js").IconName} name
 */
export const emblem = (name) => h("span", { class: "emblem" }, icon(name));

/**
 * One entry of a description list, or nothing if there is no value.
 * @param {string} name
 * @param {Child} value
 */
export const fact = (name, value) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = h("tr", {}, ...headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
}

/**
 * A steady colour for a name, as a CSS hue.
 * @param {string} name
 */
const hueOf = (name) => [...name].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 360, 7);

/**
 * Stands in for a picture, which would have to come from another host.
 * @param {string} name
 */
export const monogram = (name) =>
  h(
    "span",
    { class: "monogram", "aria-hidden": "true", "--hue": hueOf(name) },
    [...name][0]?.toUpperCase(),
  );
