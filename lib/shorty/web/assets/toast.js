// Brief messages at the foot of the window.

import { asProblem } from "./api.js";
import { fill, h, part } from "./dom.js";

const SHOWN_MS = 4000;

/** @param {string} message */
export function toast(message) {
  const line = h("p", {}, message);
  fill(part("toast"), line);
  setTimeout(() => line.remove(), SHOWN_MS);
}

/** @param {unknown} error */
export function toastProblem(error) {
  toast(asProblem(error).message);
}
