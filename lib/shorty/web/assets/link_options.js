// A link's optional fields, for making one and for editing one.

import { Problem } from "./api.js";
import { h } from "./dom.js";
import { VERBATIM, checkbox, field, input, select } from "./forms.js";
import { expiryFields, readTime, timeInput } from "./time_fields.js";

/** @import { Link, Session } from "./api.js" */

/** @type {[string, string][]} */
const REDIRECTS = [
  ["302", "302, temporary"],
  ["301", "301, permanent"],
  ["307", "307, temporary, same method"],
  ["308", "308, permanent, same method"],
];

// A tag may itself hold a comma, which is then written `\,`.
/** @param {string[]} tags */
const joinTags = (tags) => tags.map((tag) => tag.replaceAll(",", "\\,")).join(", ");

/** @param {string} text */
const splitTags = (text) =>
  (text.match(/(\\,|[^,])+/g) ?? [])
    .map((tag) => tag.replaceAll("\\,", ",").trim())
    .filter(Boolean);

/** @param {HTMLInputElement} control */
function readLimit(control) {
  const text = control.value.trim();
  if (!/^\d{0,15}$/.test(text)) throw new Problem("give a whole number, such as 100", control.name);
  return text ? Number(text) : null;
}

/**
 * @param {Session} session
 * @param {Link} [link] The link to edit.
 */
export function linkOptions(session, link) {
  const alias = input("alias", {
    ...VERBATIM,
    value: link?.key,
    placeholder: !link && "spring-sale",
  });
  const title = input("title", { value: link?.title ?? "", autocomplete: "off" });
  const tags = input("tags", { ...VERBATIM, value: joinTags(link?.tags ?? []) });
  const expiry = expiryFields(link?.expirationTime);
  const start = timeInput("startTime", link?.startTime);
  const limit = input("maxVisits", {
    ...VERBATIM,
    inputmode: "numeric",
    value: link?.maxVisits ?? "",
    placeholder: "No limit",
  });
  const password = input("password", {
    type: "password",
    autocomplete: "new-password",
    placeholder: link?.hasPassword ? "Unchanged" : "None",
  });
  const noPassword = input("noPassword", { type: "checkbox" });
  const redirect = select("redirectStatus", REDIRECTS, String(link?.redirectStatus));
  const owner = input("userId", { ...VERBATIM, value: link?.userId ?? session.userId });
  const forwardQuery = input("forwardQuery", { type: "checkbox", checked: link?.forwardQuery });
  const forwardPath = input("forwardPath", { type: "checkbox", checked: link?.forwardPath });
  noPassword.addEventListener("change", () => (password.disabled = noPassword.checked));

  /** @returns {Record<string, unknown>} */
  const read = () => ({
    alias: alias.value.trim(),
    title: title.value,
    tags: splitTags(tags.value),
    expirationTime: expiry.read(),
    startTime: readTime(start),
    maxVisits: readLimit(limit),
    password: noPassword.checked ? null : password.value,
    redirectStatus: Number(redirect.value),
    userId: owner.value.trim(),
    forwardQuery: forwardQuery.checked,
    forwardPath: forwardPath.checked,
  });
  const atFirst = read();

  return {
    alias,
    title,
    element: h(
      "div",
      { class: "fields" },
      field("Alias", alias, {
        hint: link ? "Old aliases keep working." : "Your own ending for the link.",
      }),
      ...expiry.elements,
      field("Title", title),
      field("Tags", tags, { hint: "With commas between them." }),
      field("Starts", start),
      field("Visit limit", limit),
      field("Password", password),
      field("Redirect", redirect),
      session.role !== "member" && field("Owner", owner),
      h(
        "div",
        { class: "wide" },
        link?.hasPassword && checkbox("Remove the password", noPassword),
        checkbox("Pass a visitor’s ?query on to the target", forwardQuery),
        checkbox("Pass a visitor’s /extra/path on to the target", forwardPath),
      ),
    ),
    /** Only what the user changed, since a field cannot show every value exactly. */
    changes: () =>
      Object.fromEntries(
        Object.entries(read()).filter(
          ([name, value]) => JSON.stringify(value) !== JSON.stringify(atFirst[name]),
        ),
      ),
  };
}
