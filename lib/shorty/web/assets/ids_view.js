// The ID decoder.

import { address, remember } from "./address.js";
import { Problem, api, asProblem } from "./api.js";
import { fill, h } from "./dom.js";
import { dateTime, fromNow } from "./format.js";
import { VERBATIM, field, form, input, select, submitButton } from "./forms.js";
import { idDiagram } from "./id_diagram.js";
import { toastProblem } from "./toast.js";
import { badge, button, intro, table } from "./widgets.js";

/** @import { Part } from "./id_diagram.js" */
/** @typedef {{id: string, layout: string, time?: string | null, ip?: string, bits?: Part[], digits?: Part[]}} Reading */

/** @type {[string, string][]} */
const LAYOUTS = [
  ["all", "Any that fits"],
  ["twitter", "shorty, Twitter"],
  ["discord", "Discord"],
  ["instagram", "Instagram"],
  ["mastodon", "Mastodon"],
  ["sonyflake", "Sonyflake"],
  ["sonyflake2", "Sonyflake 2"],
  ["tidb", "TiDB"],
];

const LABELS = new Map([...LAYOUTS, ["uuid", "UUID"], ["sharded", "Sharded"]]);

/** @param {Reading} reading */
const layoutLabel = ({ layout }) => LABELS.get(layout) ?? layout;

/** @param {Reading} reading */
function readingCard(reading) {
  const { time, ip, bits, digits } = reading;
  return h(
    "section",
    { class: "card panel stack", "aria-label": "Fields" },
    h(
      "div",
      {},
      h(
        "div",
        { class: "row spread" },
        h("h2", { class: "moment" }, time ? dateTime(time) : "It holds no time"),
        badge(layoutLabel(reading), "good"),
      ),
      time &&
        h("p", { class: "muted" }, `${time} · ${fromNow(time)}${ip ? ` · made at ${ip}` : ""}`),
    ),
    ...(digits ? idDiagram(digits, "digit") : idDiagram(bits ?? [], "bit")),
  );
}

/** @param {Reading[]} readings */
function othersCard(readings) {
  const rows = readings.map((reading) => [
    h("a", { href: address("ids", reading.id, { layout: reading.layout }) }, layoutLabel(reading)),
    reading.time && dateTime(reading.time),
  ]);
  return h(
    "section",
    { class: "card panel stack" },
    h("h2", {}, "It could also be"),
    table(["Layout", "Made"], rows),
  );
}

/** @type {import("./app.js").View} */
export function idsView(_session, { item, query }) {
  const id = input("id", {
    ...VERBATIM,
    value: item,
    placeholder: "1050118621198921728",
    "data-first": true,
  });
  const layout = select("layout", LAYOUTS, query.get("layout") ?? "all");
  const result = h("div", { class: "stack", "aria-live": "polite" });

  async function decode() {
    const typed = id.value.trim();
    fill(result);
    // Dots alone would be taken for a step up the path.
    if (/^\.*$/.test(typed)) throw new Problem("paste an ID, or make a new one", id.name);
    const reply = await api(
      "GET",
      `ids/${encodeURIComponent(typed)}?bits=true&layout=${layout.value}`,
    ).catch((error) => {
      throw Object.assign(asProblem(error), { field: id.name });
    });
    /** @type {Reading[]} */
    const [first, ...others] = reply.layouts ?? [reply];
    fill(result, readingCard(first), others.length > 0 && othersCard(others));
    remember(result, address("ids", typed, { layout: layout.value }));
  }

  async function makeOne() {
    [id.value] = (await api("POST", "ids")).ids;
    layout.value = "twitter";
    question.requestSubmit();
  }

  const question = form(
    "card panel inline-form",
    decode,
    field("ID", id),
    field("Layout", layout),
    submitButton("Decode"),
    button("Make a new one", {}, () => makeOne().catch(toastProblem)),
  );
  // A form submits only once it is on the page.
  if (item) setTimeout(() => question.isConnected && question.requestSubmit());

  const summary = "See when and where a Snowflake ID, a UUID or a sharded ID was made.";
  return {
    title: "ID decoder",
    content: h("div", { class: "stack" }, intro("ID decoder", summary), question, result),
  };
}
