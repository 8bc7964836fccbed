// Creates and revokes tokens.

import { api } from "./api.js";
import { buttonRow, confirmFirst, openDialog, openFormDialog } from "./dialog.js";
import { h } from "./dom.js";
import { fromNow } from "./format.js";
import { field, select, submitButton } from "./forms.js";
import { icon } from "./icons.js";
import { LIFETIMES } from "./time_fields.js";
import { badge, button, copyButton } from "./widgets.js";

/**
 * @typedef {object} Token
 * @property {string} id
 * @property {string} userId
 * @property {"api" | "yourls"} kind
 * @property {string} creationTime
 * @property {string | null} expirationTime
 */

/** @param {Token & {token: string}} created */
function showSecret({ userId, token }) {
  const dialog = openDialog(
    `The token for ${userId}`,
    h("p", { class: "muted" }, "Copy it now. It is shown only this once."),
    h("code", { class: "secret" }, token),
    buttonRow(
      copyButton(token, { style: "primary", subject: "the token" }),
      button("Done", {}, () => dialog.close()),
    ),
  );
}

/**
 * @param {string[]} userNames
 * @param {() => unknown} changed
 * @param {[string, string][]} lifetimes
 */
function createToken(userNames, changed, lifetimes) {
  const user = select(
    "userId",
    userNames.map((name) => [name, name]),
  );
  const lifetime = select("expirationTime", lifetimes);
  openFormDialog({
    title: "Create a token",
    content: h("div", { class: "stack" }, field("User", user), field("Expires", lifetime)),
    action: submitButton("Create"),
    submit: () =>
      api("POST", "tokens", {
        body: { userId: user.value, expirationTime: lifetime.value || undefined },
      }),
    async done(created) {
      await changed();
      showSecret(created);
    },
  });
}

/** @param {string} time */
const expiryBadge = (time) =>
  Date.parse(time) <= Date.now()
    ? badge("Expired", "stopped")
    : badge(`Expires ${fromNow(time)}`, "warning");

/**
 * @param {Token} token
 * @param {() => unknown} done
 */
function tokenRow({ id, userId, kind, creationTime, expirationTime }, done) {
  const revoke = () =>
    confirmFirst({
      verb: "Revoke",
      subject: `token ${id}`,
      consequence: `It stops working at once, and ${userId} is signed out wherever it was used.`,
      submit: () => api("DELETE", `tokens/${id}`),
      done,
    });
  return h(
    "li",
    {},
    h("span", { class: "monogram plain" }, icon("key")),
    h(
      "div",
      { class: "summary" },
      h(
        "p",
        { class: "row" },
        h("strong", { class: "clipped" }, userId),
        kind === "yourls" && badge("YOURLS"),
        id.startsWith("sign-in-") && badge("Single sign-on"),
        expirationTime && expiryBadge(expirationTime),
      ),
      h("p", { class: "hint" }, h("code", {}, id), ` · created ${fromNow(creationTime)}`),
    ),
    button("Revoke", { style: "quiet risky", subject: id }, revoke),
  );
}

/**
 * @param {Token[]} tokens
 * @param {string[]} userNames
 * @param {() => unknown} changed
 * @param {[string, string][]} [lifetimes] What a new token may be given.
 */
export function tokensCard(tokens, userNames, changed, lifetimes = LIFETIMES) {
  const create = button("Create a token", { style: "primary" }, () =>
    createToken(userNames, changed, lifetimes),
  );
  return h(
    "section",
    { class: "card", "aria-label": "Tokens" },
    h("div", { class: "card-head row spread" }, h("h2", {}, "Tokens"), create),
    h("ul", { class: "records" }, ...tokens.map((token) => tokenRow(token, changed))),
  );
}
