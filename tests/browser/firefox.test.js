// Playwright drives only its own build of Firefox, so this uses Puppeteer, over WebDriver BiDi.

import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { PATIENCE_MS, findProgram, until } from "./browser.js";
import { Shorty, otherSite } from "./server.js";

/** Firefox exempts loopback from a proxy, and sends all else to this one, which passes on nothing. */
async function launchOffline(t, home) {
  const deadEnd = new URL(
    await otherSite(t, (_request, response) => response.writeHead(502).end()),
  );
  return puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr", "firefox"),
    env: { PATH: process.env.PATH, HOME: home },
    timeout: PATIENCE_MS,
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": Number(deadEnd.port),
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": Number(deadEnd.port),
      "network.proxy.allow_bypass": false,
      "network.proxy.failover_direct": false,
      "network.dns.forceResolve": "127.0.0.1",
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.push.connection.enabled": false,
      "ui.prefersReducedMotion": 1,
    },
  });
}

test("in Firefox, a user signs in, shortens, copies, edits, goes back and sees every screen", async (t) => {
  const shorty = new Shorty(t);
  const token = shorty.user("dana", "--admin");
  shorty.numberedLinks(44);
  const origin = (await shorty.serve()).replace("localhost", "127.0.0.1");
  const browser = await launchOffline(t, shorty.home);
  try {
    await useThePage(await browser.newPage(), shorty, origin, token);
  } finally {
    await browser.close();
  }
});

async function useThePage(page, shorty, origin, token) {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.setDefaultTimeout(PATIENCE_MS);
  // A locator's own wait for an enabled control needs `eval`, which Firefox 140 holds to the page's
  // policy.
  const control = (selector) => page.locator(`${selector}:not(:disabled)`).setWaitForEnabled(false);
  const sees = (text) =>
    until(
      page,
      (wanted) =>
        document.body.textContent.includes(wanted) && !document.querySelector("[aria-busy]"),
      text,
    );
  const click = (selector) => control(selector).click();
  const press = (label, scope = "") => click(`${scope} [data-control="${label}"]`);
  async function enter(selector, text) {
    await control(selector).fill(text);
    await page.focus(selector);
    await page.keyboard.press("Enter");
  }

  await page.goto(origin);
  await enter("[name=token]", token);
  await enter("[name=longURL]", "example.com/fox");
  await sees("Details");
  await Promise.all([sees("Copied"), page.keyboard.press("Enter")]);
  await page.focus("[name=longURL]");
  await page.keyboard.down("Control");
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  const [{ key }] = shorty.records("list");
  const shortUrl = `http://localhost:${new URL(origin).port}/${key}`;
  const typed = () => page.$eval("[name=longURL]", (field) => field.value);
  assert.equal(await typed(), shortUrl);

  await sees("Page 1,");
  await press("upper forward");
  await sees("Page 2,");
  await page.focus(".link:nth-child(15) .key");
  const top = await page.evaluate(() => document.activeElement.getBoundingClientRect().top);
  await page.keyboard.press("Enter");
  await sees("No visits in these days");
  await press("Edit");
  await enter("dialog [name=title]", "Edited in Firefox");
  await sees("Edited in Firefox");
  await press("Rules");
  await press("rules");
  await click("dialog [value=linux]");
  await enter("dialog [name$=-url]", "example.com/linux");
  await sees("On Linux");
  await press("History");
  await sees("Version 3");
  for (const leave of [() => page.evaluate(() => history.back()), () => page.reload()]) {
    await leave();
    await sees("Page 2,");
    // The reload takes away the card above the list, and the row must still be where it was.
    const isAt = (y) =>
      Math.abs(document.querySelector(".key:focus")?.getBoundingClientRect().top - y) < 2;
    await until(page, isAt, top);
    assert.equal(await typed(), shortUrl);
  }

  await press("Delete", ".link");
  await click("dialog [type=submit]");
  await sees("Deleted");
  await Promise.all([sees("Restored"), press("Undo")]);
  assert.equal(shorty.records("list").length, 45);

  // page.setViewport also turns the screen, by a command that Firefox 140 lacks.
  await page.mainFrame().browsingContext.setViewport({ viewport: { width: 360, height: 740 } });
  for (const [hash, text] of [
    ["shared", "Nothing is shared yet"],
    [`sheet?link=${key}`, "1 QR code"],
    ["report", "Top links"],
    ["transfer", "Drop a file"],
    ["domains", "Add a domain"],
    ["team", "In use here"],
    ["ids/1050118621198921728", "2018-10-10"],
    ["bookmarklet", "Shorten this page"],
    ["", "Page 1,"],
  ]) {
    await page.evaluate((to) => location.assign(to), `#/${hash}`);
    await sees(text);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= 360, `${hash} is ${width} pixels wide`);
  }
  assert.deepEqual(errors, []);
}
