// A link's visits over a chosen number of days.

import { api, linkPath } from "./api.js";
import { h, redraw } from "./dom.js";
import { number } from "./format.js";
import { toastProblem } from "./toast.js";
import { dayChart, dayTable, shareCard } from "./visit_charts.js";
import { fact } from "./widgets.js";

/** @import { Day, Share } from "./visit_charts.js" */

/**
 * @typedef {object} Stats
 * @property {number} visits
 * @property {Day[]} days
 * @property {Share[]} referrers
 * @property {Share[]} browsers
 * @property {Share[]} systems
 */

const PERIOD_DAYS = [7, 30, 90, 365];
const FIRST_PERIOD_DAYS = 30;

/** @param {string} key */
export async function linkStats(key) {
  const element = h("div", { class: "stack" });
  let wantedDays = 0;

  /** @param {number} days */
  const periodButton = (days) =>
    h(
      "button",
      {
        "aria-pressed": String(days === wantedDays),
        "data-control": days,
        onclick: () => load(days).catch(toastProblem),
      },
      days === 365 ? "1 year" : `${days} days`,
    );

  /** @param {Stats} stats */
  function draw(stats) {
    /** @param {"visits" | "bots"} kind */
    const sum = (kind) => number(stats.days.reduce((total, day) => total + day[kind], 0));
    redraw(
      element,
      h(
        "section",
        { class: "card panel stack", "aria-label": "Visits" },
        h(
          "div",
          { class: "row spread" },
          h("h2", {}, "Visits"),
          h(
            "div",
            { class: "segments", role: "group", "aria-label": "Period" },
            ...PERIOD_DAYS.map(periodButton),
          ),
        ),
        h(
          "dl",
          { class: "totals" },
          fact(`Last ${stats.days.length} days`, sum("visits")),
          fact("All time", number(stats.visits)),
          fact("Bots left out", sum("bots")),
        ),
        dayChart(stats.days),
        dayTable(stats.days),
      ),
      h(
        "div",
        { class: "shares" },
        shareCard("Referrers", stats.referrers),
        shareCard("Browsers", stats.browsers),
        shareCard("Systems", stats.systems),
      ),
    );
  }

  /** @param {number} days */
  async function load(days) {
    wantedDays = days;
    const stats = await api("GET", `${linkPath(key)}/stats?days=${days}`);
    if (days === wantedDays) draw(stats);
  }

  await load(FIRST_PERIOD_DAYS);
  return element;
}
