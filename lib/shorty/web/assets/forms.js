// Labelled fields, and forms that show a failure beside the field at fault.

import { asProblem } from "./api.js";
import { h } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

let fieldCount = 0;

/** For text that a phone must not capitalise or correct. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };

/**
 * @param {string} name The API's name for the field, by which a problem finds it.
 * @param {Attributes} [attributes]
 */
export const input = (name, attributes = {}) => h("input", { name, type: "text", ...attributes });

/**
 * @param {string} name
 * @param {[value: string, label: string][]} choices
 * @param {string} [chosen]
 */
export const select = (name, choices, chosen) =>
  h(
    "select",
    { name },
    ...choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/**
 * @param {Child} label
 * @param {HTMLElement} control
 * @param {{hint?: string, style?: string}} [options]
 */
export function field(label, control, { hint, style = "" } = {}) {
  const id = `field-${++fieldCount}`;
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-error${hint ? ` ${id}-hint` : ""}`);
  return h(
    "div",
    { class: `field ${style}` },
    h("label", { for: id }, label),
    control,
    h("p", { id: `${id}-error`, class: "error", role: "alert" }),
    hint && h("p", { id: `${id}-hint`, class: "hint" }, hint),
  );
}

/**
 * @param {string} label
 * @param {HTMLInputElement} box
 */
export const checkbox = (label, box) => h("label", { class: "check" }, box, label);

/** @param {Element} scope */
function clearErrors(scope) {
  for (const error of scope.querySelectorAll(".error")) error.textContent = "";
  for (const control of scope.querySelectorAll("[aria-invalid]"))
    control.removeAttribute("aria-invalid");
}

/**
 * @param {HTMLFormElement} element
 * @param {import("./api.js").Problem} problem
 * @returns {boolean} False if the form shows no such field.
 */
function showBesideField(element, problem) {
  const name = CSS.escape(problem.field ?? "");
  const control = element.querySelector(`.field:not([hidden]) > [name="${name}"]`);
  if (!(control instanceof HTMLElement) || !control.nextElementSibling) return false;
  control.nextElementSibling.textContent = problem.message;
  control.setAttribute("aria-invalid", "true");
  control.closest("details")?.setAttribute("open", "");
  control.focus();
  return true;
}

/**
 * A form that submits once at a time, and keeps what was typed when `submit` throws a Problem.
 * @param {string} style
 * @param {() => Promise<unknown>} submit
 * @param {...Child} children
 */
export function form(style, submit, ...children) {
  const general = h("p", { class: "error", role: "alert" });
  const element = h("form", { class: style, novalidate: true }, ...children, general);
  element.addEventListener("input", ({ target }) => {
    const edited = target instanceof Element && target.closest(".field");
    if (edited) clearErrors(edited);
  });
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    clearErrors(element);
    try {
      await submit();
    } catch (error) {
      const problem = asProblem(error);
      if (!showBesideField(element, problem)) general.textContent = problem.message;
    } finally {
      element.removeAttribute("aria-busy");
    }
  });
  return element;
}

/**
 * @param {string} label
 * @param {string} [style]
 */
export const submitButton = (label, style = "primary") =>
  h("button", { class: `button ${style}` }, label);
