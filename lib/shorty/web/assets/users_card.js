// Adds users, changes their roles and removes them.

import { address } from "./address.js";
import { api } from "./api.js";
import { confirmFirst, openFormDialog } from "./dialog.js";
import { h } from "./dom.js";
import { fromNow } from "./format.js";
import { VERBATIM, checkbox, field, input, submitButton } from "./forms.js";
import { toastProblem } from "./toast.js";
import { badge, button, monogram } from "./widgets.js";

/** @typedef {{name: string, admin: boolean, creationTime: string}} User */

/** @param {User} user */
const userPath = (user) => `users/${encodeURIComponent(user.name)}`;

/** @param {() => unknown} done */
function addUser(done) {
  const name = input("name", VERBATIM);
  const admin = input("admin", { type: "checkbox" });
  openFormDialog({
    title: "Add a user",
    content: h(
      "div",
      { class: "stack" },
      field("Name", name),
      checkbox("Admin: manages all links, users and tokens", admin),
    ),
    action: submitButton("Add"),
    submit: () => api("POST", "users", { body: { name: name.value.trim(), admin: admin.checked } }),
    done,
  });
}

/**
 * @param {User} user
 * @param {() => unknown} done
 */
function userActions(user, done) {
  const subject = user.name;
  const role = button(user.admin ? "Make member" : "Make admin", { style: "quiet", subject }, () =>
    api("PATCH", userPath(user), { body: { admin: !user.admin } }).then(done, toastProblem),
  );
  role.dataset.control = `role of ${subject}`;
  const remove = button("Remove", { style: "quiet square risky", icon: "trash", subject }, () =>
    confirmFirst({
      verb: "Remove",
      subject,
      consequence: "Their tokens stop working at once. Their links stay.",
      submit: () => api("DELETE", userPath(user)),
      done,
    }),
  );
  return h("div", { class: "actions" }, role, remove);
}

/**
 * @param {User[]} users
 * @param {string} self Has no actions, so that the page cannot lock the last admin out.
 * @param {() => unknown} changed
 */
export function usersCard(users, self, changed) {
  const rows = users.map((user) =>
    h(
      "li",
      {},
      monogram(user.name),
      h(
        "div",
        { class: "summary" },
        h(
          "p",
          { class: "row" },
          h("a", { class: "key clipped", href: address("", "", { userId: user.name }) }, user.name),
          user.admin && badge("Admin", "good"),
          user.name === self && badge("You"),
        ),
        h("p", { class: "hint" }, `Added ${fromNow(user.creationTime)}`),
      ),
      user.name !== self && userActions(user, changed),
    ),
  );
  return h(
    "section",
    { class: "card", "aria-label": "Users" },
    h(
      "div",
      { class: "card-head row spread" },
      h("h2", {}, "Users"),
      button("Add a user", { style: "primary" }, () => addUser(changed)),
    ),
    h("ul", { class: "records" }, ...rows),
  );
}
