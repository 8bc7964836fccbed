// Draws visit counts.

import { h } from "./dom.js";
import { count, day, number } from "./format.js";
import { table } from "./widgets.js";

/** @typedef {{date: string, visits: number, bots: number}} Day */
/** @typedef {{name: string, visits: number}} Share */

const TOP_SHARES = 7;

/**
 * A round number that is at least `peak`, and whose half is whole.
 * @param {number} peak
 */
function scaleTop(peak) {
  if (peak <= 10) return Math.max(2, Math.ceil(peak / 2) * 2);
  const step = 2 * 10 ** Math.floor(Math.log10(peak / 2));
  return Math.ceil(peak / step) * step;
}

/** @param {Day[]} days Oldest first. */
export function dayChart(days) {
  const busiest = days.reduce((most, next) => (next.visits > most.visits ? next : most));
  const top = scaleTop(busiest.visits);
  const readout = h("span", { class: "readout" });
  const bars = days.map(({ date, visits }, place) => {
    const onpointerenter = () => {
      readout.textContent = `${day(date)}: ${count(visits, "visit")}`;
      readout.style.setProperty("--at", `${(100 * (place + 0.5)) / days.length}%`);
    };
    const share = visits && Math.max(1, (100 * visits) / top);
    return h(
      "div",
      { class: "day", onpointerenter },
      h("div", { class: "bar", "--share": `${share}%` }),
    );
  });
  const summary = busiest.visits
    ? `Visits by day. The most were ${number(busiest.visits)}, on ${day(busiest.date)}.`
    : "No visits in these days.";
  const marked = [days[0], days[Math.floor(days.length / 2)], days[days.length - 1]];
  return h(
    "div",
    { class: "chart", role: "img", "aria-label": summary },
    h("div", { class: "scale" }, ...[top, top / 2, 0].map((mark) => h("span", {}, number(mark)))),
    h(
      "div",
      { class: "plot" },
      ...bars,
      readout,
      !busiest.visits && h("p", { class: "silence" }, summary),
    ),
    h("div", { class: "dates" }, ...marked.map(({ date }) => h("span", {}, day(date)))),
  );
}

/**
 * The chart's numbers, for a keyboard or a screen reader.
 * @param {Day[]} days
 */
export function dayTable(days) {
  const rows = days.map(({ date, visits, bots }) => [date, number(visits), number(bots)]).reverse();
  return h(
    "details",
    { class: "numbers" },
    h("summary", { class: "hint" }, "Show as a table"),
    table(["Day (UTC)", "Visits", "Bots"], rows),
  );
}

/**
 * @param {string} title
 * @param {Share[]} shares Largest first.
 */
export function shareCard(title, shares) {
  const total = shares.reduce((sum, share) => sum + share.visits, 0);
  const rows = shares
    .slice(0, TOP_SHARES)
    .map(({ name, visits }) =>
      h(
        "li",
        { "--share": `${(100 * visits) / total}%` },
        h("span", { class: "clipped", title: name }, name),
        h("strong", {}, number(visits)),
      ),
    );
  return h(
    "section",
    { class: "card panel stack", "aria-label": title },
    h("h2", {}, title),
    rows.length > 0 ? h("ol", {}, ...rows) : h("p", { class: "muted" }, "None in these days."),
    shares.length > TOP_SHARES &&
      h("p", { class: "hint" }, `and ${number(shares.length - TOP_SHARES)} more`),
  );
}
