// Editing, disabling and deleting a link.

import { api, linkPath } from "./api.js";
import { confirmFirst, openFormDialog } from "./dialog.js";
import { VERBATIM, field, input, submitButton } from "./forms.js";
import { linkOptions } from "./link_options.js";
import { toast, toastProblem } from "./toast.js";
import { button } from "./widgets.js";

/** @import { Link, Session } from "./api.js" */
/** @typedef {(link: Link) => unknown} LinkListener */

/**
 * @param {Session} session
 * @param {Link} link
 * @param {LinkListener} changed
 */
function edit(session, link, changed) {
  const target = input("longURL", { ...VERBATIM, inputmode: "url", value: link.longURL });
  const options = linkOptions(session, link);
  options.element.prepend(field("Long URL", target, { style: "wide" }));
  openFormDialog({
    title: `Edit ${link.key}`,
    content: options.element,
    action: submitButton("Save"),
    submit() {
      const longURL = target.value === link.longURL ? undefined : target.value;
      return api("PATCH", linkPath(link.key), { body: { ...options.changes(), longURL } });
    },
    done(saved) {
      toast("Saved");
      return changed(saved);
    },
  });
}

/**
 * @param {Link} link
 * @param {LinkListener} changed
 */
async function toggle(link, changed) {
  const saved = await api("PATCH", linkPath(link.key), { body: { disabled: !link.disabled } });
  toast(`${saved.disabled ? "Disabled" : "Enabled"} ${link.key}`);
  await changed(saved);
}

/**
 * @param {Link} link
 * @param {LinkListener} deleted
 */
function remove(link, deleted) {
  confirmFirst({
    verb: "Delete",
    subject: link.key,
    consequence:
      "The link stops working, and its visit counts go with it. To stop it only for now, disable it instead.",
    submit: () => api("DELETE", linkPath(link.key)),
    done() {
      toast(`Deleted ${link.key}`);
      return deleted(link);
    },
  });
}

/**
 * @param {Session} session
 * @param {Link} link
 * @param {{style: string, changed: LinkListener, deleted: LinkListener}} options
 */
export function linkActions(session, link, { style, changed, deleted }) {
  const look = { style, subject: link.key };
  const buttons = [
    button("Edit", { ...look, icon: "edit" }, () => edit(session, link, changed)),
    button(
      link.disabled ? "Enable" : "Disable",
      { ...look, icon: link.disabled ? "play" : "pause" },
      () => toggle(link, changed).catch(toastProblem),
    ),
    button("Delete", { ...look, style: `${style} risky`, icon: "trash" }, () =>
      remove(link, deleted),
    ),
  ];
  // Labels change with the link, so the focus follows the ID.
  buttons.forEach((control, place) => (control.dataset.control = `${link.id}-${place}`));
  return buttons;
}
