// Editing, disabling and deleting a link.

import { api, linkName, linkPath } from "./api.js";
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
    title: `Edit ${linkName(link)}`,
    content: options.element,
    action: submitButton("Save"),
    submit() {
      const longURL = target.value === link.longURL ? undefined : target.value;
      const body = { ...options.changes(), longURL };
      return api("PATCH", linkPath(linkName(link)), { body });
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
  const body = { disabled: !link.disabled };
  const saved = await api("PATCH", linkPath(linkName(link)), { body });
  toast(`${saved.disabled ? "Disabled" : "Enabled"} ${linkName(link)}`);
  await changed(saved);
}

/**
 * @param {Link} link
 * @param {LinkListener} deleted
 */
function remove(link, deleted) {
  confirmFirst({
    verb: "Delete",
    subject: linkName(link),
    consequence:
      "The link stops working, and its key is free for another. To stop it only for now, disable it instead.",
    submit: () => api("DELETE", linkPath(linkName(link))),
    done() {
      toast(`Deleted ${linkName(link)}`);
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
  const look = { style, subject: linkName(link) };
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
