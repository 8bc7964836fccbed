// Usage: node yourls_client.js PORT TOKEN. Prints what the npm client gets for each of its calls.
import { promisify } from "node:util";
import Yourls from "yourls";

const [port, token] = process.argv.slice(2);
const client = new Yourls("http://127.0.0.1", token);

// The client takes a port in its base URL for part of the host name.
const withoutPort = client._generateNiceUrl.bind(client);
client._generateNiceUrl = (query) => ({ ...withoutPort(query), port });

const call = (name, ...values) => promisify(client[name]).call(client, ...values);
console.log(JSON.stringify({
  shorten: await call("shorten", "https://example.com/a?b=1&c=2+3"),
  vanity: await call("vanity", "https://example.com/other", "mine"),
  expand: await call("expand", "mine"),
  urlstats: await call("urlstats", "mine"),
  dbstats: await call("dbstats"),
}));
