// Exchanges a token for a cookie that no script can read. The token itself is kept nowhere.

import { Problem, api } from "./api.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { field, form, input, submitButton } from "./forms.js";
import { emblem } from "./widgets.js";

/** @import { Session } from "./api.js" */

/** @param {(session: Session) => unknown} signedIn */
function signInForm(signedIn) {
  const token = input("token", {
    type: "password",
    autocomplete: "current-password",
    "data-first": true,
  });
  async function signIn() {
    const typed = token.value.trim();
    if (!/^[!-~]+$/.test(typed)) {
      throw new Problem(
        typed ? "that is not a token; copy it again" : "paste your token",
        token.name,
      );
    }
    await api("POST", "session", { token: typed });
    const status = await api("GET", "session/status");
    if (!status.signedIn) {
      throw new Problem(
        "the browser did not keep the cookie; allow cookies, and use the server’s https address if it has one",
      );
    }
    await signedIn(status);
  }
  return form("stack", signIn, field("Token", token), submitButton("Sign in"));
}

/** @param {(session: Session) => unknown} signedIn */
export function signInCard(signedIn) {
  return h(
    "div",
    { class: "notice card" },
    emblem("key"),
    h("h1", {}, "Sign in"),
    h("p", { class: "muted" }, "Paste the token that an admin gave you."),
    signInForm(signedIn),
    h(
      "p",
      { class: "hint" },
      "Is this your server? Run ",
      h("code", {}, "shorty user add NAME --admin"),
      ", then ",
      h("code", {}, "shorty token create NAME"),
      ".",
    ),
  );
}

/**
 * Asks over the current view, so that nothing typed there is lost.
 * @returns {Promise<Session | undefined>} Undefined if the user gives up.
 */
export function signInAgain() {
  return new Promise((resolve) => {
    const dialog = openDialog(
      "Sign in again",
      h("p", { class: "muted" }, "Your sign-in has ended. What you typed is still here."),
      signInForm((session) => {
        resolve(session);
        dialog.close();
      }),
    );
    dialog.addEventListener("close", () => resolve(undefined));
  });
}
