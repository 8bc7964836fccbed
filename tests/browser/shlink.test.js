import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { flows } from "./browser.js";
import { Shorty, otherSite } from "./server.js";

const SDK = new URL("../node_modules/@shlinkio/shlink-js-sdk/dist/", import.meta.url);

flows("Shlink's apps", {
  async "a page on another origin calls the API with the SDK, and reads its errors"(t, open) {
    const shorty = new Shorty(t);
    const server = { apiKey: shorty.user("dana"), baseUrl: await shorty.serve() };
    const app = await otherSite(t, ({ url }, response) => {
      response.setHeader("Content-Type", url === "/" ? "text/html" : "text/javascript");
      response.end(
        url === "/"
          ? '<!doctype html><link rel="icon" href="data:,">'
          : readFileSync(new URL(`.${url}`, SDK)),
      );
    });
    const page = await open(app, { refusals: [401] });
    const got = await page.evaluate(async (given) => {
      const { ShlinkApiClient } = await import("/index.js");
      const { FetchHttpClient } = await import("/fetch.js");
      const clientOf = (settings) => new ShlinkApiClient(new FetchHttpClient(), settings);
      const made = await clientOf(given).createShortUrl({ longUrl: "https://example.com/" });
      const { title } = await clientOf(given).updateShortUrl(made, { title: "Edited" });
      const refused = clientOf({ ...given, apiKey: "wrong" }).listTags();
      return [title, await refused.catch((problem) => problem.status)];
    }, server);
    assert.deepEqual(got, ["Edited", 401]);
    assert.equal(shorty.json("list").title, "Edited");
  },
});
