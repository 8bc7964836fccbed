// Runs the real binary in a clean environment.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY =
  process.env.SHORTY_BINARY ?? fileURLToPath(new URL("../../build/shorty", import.meta.url));

/** The CLI, with its own home folder and database, until the test ends. */
export class Shorty {
  #servers = [];

  constructor(t) {
    this.home = mkdtempSync(join(tmpdir(), "shorty-browser-"));
    this.env = {
      HOME: this.home,
      PATH: process.env.PATH,
      SHORTY_SYSTEM_CONFIG: "/dev/null",
      TZ: "UTC",
      USER: "tester",
    };
    t.after(async () => {
      await this.stop();
      rmSync(this.home, { recursive: true });
    });
  }

  run(args, input = "") {
    return execFileSync(BINARY, args, {
      env: this.env,
      input,
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  json(...args) {
    return JSON.parse(this.run(["--json", ...args]));
  }

  /** Adds a user, and returns a token for them. */
  user(name, ...flags) {
    this.run(["user", "add", name, ...flags]);
    return this.run(["token", "create", name]);
  }

  /** Resolves to the server's origin. */
  serve(...flags) {
    const options = { env: this.env, stdio: ["ignore", "ignore", "pipe"] };
    const server = spawn(BINARY, ["serve", "--listen", "127.0.0.1:0", ...flags], options);
    this.#servers.push(server);
    let log = "";
    return new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error(log)));
      server.stderr.on("data", (chunk) => {
        log += chunk;
        const port = /listening on \S+:(\d+)\n/.exec(log)?.[1];
        if (port) resolve(`http://localhost:${port}`);
      });
    });
  }

  /** Stopping also writes the visit counts. */
  async stop() {
    for (const server of this.#servers.splice(0)) {
      if (server.exitCode === null && server.kill()) await once(server, "exit");
      assert.equal(server.exitCode, 0);
    }
  }
}

/** Another site on this machine. Resolves to its origin. */
export async function otherSite(t, handler) {
  const server = http.createServer(handler).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://localhost:${server.address().port}`;
}

/** A site whose every page has this title. */
export const siteTitled = (t, title) =>
  otherSite(t, (_request, response) => {
    response.setHeader("Content-Type", "text/html; charset=utf-8");
    response.end(`<!doctype html><link rel="icon" href="data:,"><title>${title}</title>`);
  });

/** Resolves to the status and the Location, which is not followed. */
export async function visit(url, headers = {}) {
  const [reply] = await once(http.get(url, { headers, family: 4, agent: false }), "response");
  reply.resume();
  return [reply.statusCode, reply.headers.location];
}
