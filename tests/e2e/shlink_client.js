// Usage: node shlink_client.js. Makes the calls of Shlink's own SDK that arrive as JSON lines.
import { createInterface } from "node:readline";

import { ShlinkApiClient } from "@shlinkio/shlink-js-sdk";
import { FetchHttpClient } from "@shlinkio/shlink-js-sdk/fetch";

const print = (value) => console.log(JSON.stringify(value));

print(Object.getOwnPropertyNames(ShlinkApiClient.prototype).filter((it) => it !== "constructor"));
const http = new FetchHttpClient((url, options) => fetch(url, { ...options, redirect: "error" }));
for await (const line of createInterface({ input: process.stdin })) {
  const { server, method, values } = JSON.parse(line);
  await new ShlinkApiClient(http, server)[method](...values).then(
    (value) => print({ value: value ?? null }),
    (problem) => print({ problem: problem instanceof Error ? String(problem) : problem }),
  );
}
