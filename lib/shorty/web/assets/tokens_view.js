// A member's own tokens. Someone who signs in through a provider gets their first one here.

import { api } from "./api.js";
import { h, redraw } from "./dom.js";
import { toastProblem } from "./toast.js";
import { tokensCard } from "./tokens_card.js";
import { intro } from "./widgets.js";

/** @type {[string, string][]} */
const MEMBERS_LIFETIMES = [
  ["", "As late as allowed"],
  ["1d", "In a day"],
  ["7d", "In 7 days"],
  ["30d", "In 30 days"],
];

/** @type {import("./app.js").View} */
export async function tokensView(session) {
  const content = h("div", { class: "stack" });

  async function load() {
    const { tokens } = await api("GET", "tokens");
    const changed = () => load().catch(toastProblem);
    redraw(
      content,
      intro("Tokens", "A token lets the command line, a script or an app act as you, for up to 90 days."),
      tokensCard(tokens, [session.userId], changed, MEMBERS_LIFETIMES),
    );
  }

  await load();
  return { title: "Tokens", content };
}
