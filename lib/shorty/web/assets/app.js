// Shows the view that the address names, once the user is signed in.

import { address, currentPlace } from "./address.js";
import { Problem, api, asProblem, currentSession } from "./api.js";
import { bookmarkletView } from "./bookmarklet_view.js";
import { fill, h, part } from "./dom.js";
import { homeView } from "./home_view.js";
import { idsView } from "./ids_view.js";
import { linkView } from "./link_view.js";
import { drawMasthead } from "./masthead.js";
import { signInAgain, signInCard } from "./sign_in.js";
import { teamView } from "./team_view.js";
import { toastProblem } from "./toast.js";
import { tokensView } from "./tokens_view.js";
import { button, emblem } from "./widgets.js";

/** @import { Session } from "./api.js" */
/** @import { Place } from "./address.js" */

/**
 * @typedef {object} Screen
 * @property {string} title
 * @property {HTMLElement} content
 * @property {(place: Place) => boolean} [follow] Goes to a new address in place, if it can, so
 *   that what was typed stays.
 */

/** @typedef {(session: Session, place: Place) => Screen | Promise<Screen>} View */

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["", homeView],
  ["links", linkView],
  ["ids", idsView],
  ["bookmarklet", bookmarkletView],
  ["team", teamView],
  ["tokens", tokensView],
]);

/** @type {Session | undefined} */
let session;
/** @type {Screen | undefined} */
let shown;
let latestShow = 0;
let isSigningInAgain = false;

/** @param {Session | undefined} next */
function switchTo(next) {
  session = next;
  return show();
}

async function signOut() {
  // It may have ended already, and then must not be asked for again.
  if (await currentSession()) await api("DELETE", "session");
  await switchTo(undefined);
}

/**
 * @param {unknown} error
 * @returns {Screen}
 */
function failureScreen(error) {
  const title = "This cannot be shown";
  const content = h(
    "div",
    { class: "notice card" },
    emblem("search"),
    h("h1", {}, title),
    h("p", { class: "muted" }, asProblem(error).message),
    button("Try again", { style: "primary" }, show),
    h("a", { class: "button quiet", href: address("") }, "All links"),
  );
  return { title, content };
}

/**
 * @param {Place} place
 * @returns {Promise<Screen>}
 */
async function screenAt(place) {
  session ??= await currentSession();
  if (!session) return { title: "Sign in", content: signInCard(switchTo) };
  const view = VIEWS.get(place.section);
  if (!view) throw new Problem("there is no such page");
  return view(session, place);
}

async function show() {
  const thisShow = ++latestShow;
  const place = currentPlace();
  shown = undefined;
  const next = await screenAt(place).catch(failureScreen);
  if (thisShow !== latestShow) return;
  shown = next;
  const { title, content } = next;
  document.title = `${title} · shorty`;
  drawMasthead(session, place.section, () => signOut().catch(toastProblem));
  fill(part("view"), content);
  window.scrollTo(0, 0);
  content.tabIndex = -1;
  // On a phone, a focused field raises a keyboard over half of the view.
  const first = !matchMedia("(pointer: coarse)").matches && content.querySelector("[data-first]");
  (first instanceof HTMLElement ? first : content).focus({ preventScroll: true });
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

window.addEventListener("hashchange", () => {
  closeDialogs();
  if (!shown?.follow?.(currentPlace())) show();
});

window.addEventListener("sessionend", async () => {
  if (isSigningInAgain) return;
  isSigningInAgain = true;
  const next = await signInAgain();
  isSigningInAgain = false;
  if (next && next.userId === session?.userId && next.role === session.role) return;
  closeDialogs();
  await switchTo(next);
});

show();
