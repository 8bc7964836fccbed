// For admins: users and their tokens.

import { api } from "./api.js";
import { h, redraw } from "./dom.js";
import { toastProblem } from "./toast.js";
import { tokensCard } from "./tokens_card.js";
import { usersCard } from "./users_card.js";
import { intro } from "./widgets.js";

/** @type {import("./app.js").View} */
export async function teamView(session) {
  const content = h("div", { class: "stack" });

  async function load() {
    /** @type {[{users: import("./users_card.js").User[]}, {tokens: import("./tokens_card.js").Token[]}]} */
    const [{ users }, { tokens }] = await Promise.all([api("GET", "users"), api("GET", "tokens")]);
    const changed = () => load().catch(toastProblem);
    redraw(
      content,
      intro("Team", "Add someone, create a token for them, and they can sign in."),
      usersCard(users, session.userId, changed),
      tokensCard(
        tokens,
        users.map((user) => user.name),
        changed,
      ),
    );
  }

  await load();
  return { title: "Team", content };
}
