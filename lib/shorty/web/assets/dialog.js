// Modal dialogs. The browser holds the focus inside, and gives it back on closing.

import { h } from "./dom.js";
import { form, submitButton } from "./forms.js";
import { button } from "./widgets.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} title
 * @param {...Child} children
 */
export function openDialog(title, ...children) {
  const content = h("div", { class: "stack" }, h("h2", {}, title), ...children);
  const dialog = h("dialog", { class: "card", "aria-label": title }, content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.appendChild(dialog).showModal();
  return dialog;
}

/** @param {...Child} buttons */
export const buttonRow = (...buttons) => h("div", { class: "row buttons" }, ...buttons);

/**
 * A form in a dialog, which stays open until `submit` succeeds or the user gives up.
 * @template Result
 * @param {object} options
 * @param {string} options.title
 * @param {Child} options.content
 * @param {HTMLElement} options.action
 * @param {() => Promise<Result>} options.submit
 * @param {(result: Result) => unknown} options.done
 */
export function openFormDialog({ title, content, action, submit, done }) {
  const finish = async () => {
    const result = await submit();
    dialog.close();
    await done(result);
  };
  const cancel = button("Cancel", {}, () => dialog.close());
  const dialog = openDialog(title, form("stack", finish, content, buttonRow(cancel, action)));
}

/**
 * Asks before something that cannot be undone. The focus starts on Cancel.
 * @param {object} options
 * @param {string} options.verb
 * @param {string} options.subject
 * @param {string} options.consequence
 * @param {() => Promise<unknown>} options.submit
 * @param {() => unknown} options.done
 */
export function confirmFirst({ verb, subject, consequence, submit, done }) {
  openFormDialog({
    title: `${verb} ${subject}?`,
    content: h("p", { class: "muted" }, consequence),
    action: submitButton(verb, "danger"),
    submit,
    done,
  });
}
