// Draws an ID's fields, one cell for each bit or digit.

import { h } from "./dom.js";
import { count } from "./format.js";

/** @typedef {{name: string, width: number, value: string | number}} Part */

const HUES = [170, 28, 258, 335, 212, 85, 295];

/** @param {string} name */
const spaced = (name) => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

/**
 * @param {Part[]} parts From the high end down.
 * @param {"bit" | "digit"} unit
 */
export function idDiagram(parts, unit) {
  const names = [...new Set(parts.map((part) => part.name))].filter((name) => name !== "sign");
  /** @param {Part} part */
  const colour = ({ name }) =>
    name === "sign" ? { class: "plain" } : { "--hue": HUES[names.indexOf(name) % HUES.length] };

  /** @param {Part} part */
  const cells = (part) =>
    [
      ...BigInt(part.value)
        .toString(unit === "bit" ? 2 : 10)
        .padStart(part.width, "0"),
    ].map((symbol) =>
      h(
        "span",
        { ...colour(part), title: spaced(part.name), "data-set": unit === "bit" && symbol === "1" },
        symbol,
      ),
    );

  /** @param {Part} part */
  const entry = (part) =>
    h(
      "div",
      colour(part),
      h("dt", {}, `${spaced(part.name)} · ${count(part.width, unit)}`),
      h("dd", {}, String(part.value)),
    );

  const label = `The ID, ${unit} by ${unit}. Its fields are listed next.`;
  return [
    h(
      "div",
      { class: `cells ${unit}s`, role: "img", "aria-label": label },
      ...parts.flatMap(cells),
    ),
    h("dl", { class: "legend" }, ...parts.map(entry)),
  ];
}
