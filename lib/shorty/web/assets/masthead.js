// The sections, and who is signed in.

import { address } from "./address.js";
import { fill, h, part } from "./dom.js";
import { badge, button } from "./widgets.js";

/**
 * @param {import("./api.js").Session | undefined} session
 * @param {string} current The section being shown.
 * @param {() => unknown} signOut
 */
export function drawMasthead(session, current, signOut) {
  if (!session) {
    fill(part("sections"));
    fill(part("account"));
    return;
  }
  /**
   * @param {string} section
   * @param {string} label
   */
  const tab = (section, label) => {
    const isCurrent = section === (current === "links" ? "" : current);
    return h("a", { href: address(section), "aria-current": isCurrent && "page" }, label);
  };
  fill(
    part("sections"),
    tab("", "Links"),
    tab("ids", "ID decoder"),
    tab("bookmarklet", "Bookmarklet"),
    session.role === "admin" && tab("team", "Team"),
    session.role === "member" && tab("tokens", "Tokens"),
  );
  if (session.role === "local") fill(part("account"), badge("Local mode", "good"));
  else
    fill(
      part("account"),
      h("span", { class: "who clipped" }, session.userId),
      !session.byProxy && button("Sign out", { style: "quiet" }, signOut),
    );
}
