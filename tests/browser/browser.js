// Drives headless Chromium, and fails any test in which the page logs an error or calls another host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const MARKUP = `<img src=x onerror=alert(1)>"'&amp;`;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(delimiter);
  const found = names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  assert.ok(found, `none of ${names.join(", ")} is on PATH`);
  return found;
}

export const launch = () =>
  chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });

/**
 * Runs the flows in turn in one browser. Each gets its test, and a function that opens a page.
 * Chromium logs every failed request, so a flow names the statuses that it provokes in `refusals`.
 * In `hosts` it names any that it means to visit besides localhost.
 */
export function flows(title, table) {
  test(title, async (suite) => {
    const browser = await launch();
    suite.after(() => browser.close());
    for (const [name, flow] of Object.entries(table)) {
      await suite.test(name, async (t) => {
        const complaints = [];
        const open = async (url, { refusals = [], hosts = [], ...options } = {}) => {
          const context = await browser.newContext({
            locale: "en-US",
            timezoneId: "Asia/Tokyo",
            reducedMotion: "reduce",
            permissions: ["clipboard-read", "clipboard-write"],
            ...options,
          });
          watch(context, refusals, ["localhost", ...hosts], complaints);
          const page = await context.newPage();
          await page.goto(url);
          return page;
        };
        try {
          await flow(t, open);
        } finally {
          if (complaints.length > 0) t.diagnostic(complaints.join("\n"));
          await Promise.all(browser.contexts().map((context) => context.close()));
        }
        assert.deepEqual(complaints, []);
      });
    }
  });
}

function watch(context, refusals, hosts, complaints) {
  context.on("weberror", (error) => complaints.push(error.error().stack));
  context.on("console", (message) => {
    const text = message.text();
    const isProvoked =
      text.startsWith("Failed to load") && refusals.some((status) => text.includes(status));
    if (message.type() === "error" && !isProvoked) complaints.push(text);
  });
  context.on("dialog", (dialog) => {
    complaints.push(`a script ran: ${dialog.message()}`);
    return dialog.dismiss();
  });
  context.on("request", (request) => {
    if (!hosts.includes(new URL(request.url()).hostname))
      complaints.push(`another host: ${request.url()}`);
  });
}

export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole("link", { name, exact: true }).click();
export const fieldOf = (scope, label) => scope.getByLabel(label, { exact: true });
export const sees = (scope, text) => scope.getByText(text).first().waitFor();
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Waits for an error that is tied to the field, which must have the focus. */
export async function errorBeside(control) {
  await control.and(control.page().locator("[aria-invalid=true]:focus")).waitFor();
  return control.evaluate(
    (element) =>
      document.getElementById(element.getAttribute("aria-describedby").split(" ")[0]).innerText,
  );
}

export async function signIn(page, token) {
  await fieldOf(page, "Token").fill(token);
  await page.keyboard.press("Enter");
  await fieldOf(page, "Token").waitFor({ state: "detached" });
}

export const scan = (png) =>
  execFileSync("zbarimg", ["--quiet", "--raw", "--nodbus", "png:-"], {
    input: png,
    encoding: "utf8",
  }).trim();

/** In light and in dark: no serious finding by axe-core, and nothing wider than the window. */
export async function assertUsable(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const [colorScheme, runOnly] of [
    ["light", undefined],
    ["dark", ["color-contrast"]],
  ]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((options) => window.axe.run(options), {
      preload: false,
      resultTypes: ["violations"],
      ...(runOnly && { runOnly }),
    });
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id} ${html}`)),
      [],
    );
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `the page is ${width} pixels wide`);
}
