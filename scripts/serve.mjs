#!/usr/bin/env node
// Serves the playground to this machine only.
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { parseArgs } from "node:util";

const USAGE = "Usage: hustings [--port 8080]\nServes the playground on this machine only.";
const dist = new URL("../dist/", import.meta.url);

function fail(message) {
  console.error(message);
  process.exit(1);
}

function options() {
  try {
    return parseArgs({
      options: { port: { type: "string", short: "p" }, help: { type: "boolean", short: "h" } },
    }).values;
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

const { port = process.env.PORT, help } = options();
if (help) {
  console.log(USAGE);
  process.exit();
}
if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536))
  fail(`The port must be a number up to 65535, not "${port}".`);

const server = createServer((request, response) => {
  const name = request.url.split("?")[0].slice(1) || "index.html";
  if (!/\.(html|m?js)$/.test(name) || !readdirSync(dist).includes(name))
    return void response.writeHead(404).end("Not found");
  const type = name.endsWith(".html") ? "text/html" : "text/javascript";
  response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" });
  response.end(readFileSync(new URL(name, dist)));
});
server.on("error", (error) => {
  // Unless one was asked for, any free port will do.
  if (error.code === "EADDRINUSE" && port === undefined) server.listen(0, "127.0.0.1");
  else fail(`Cannot serve on port ${port}: ${error.message}`);
});
server.on("listening", () => console.log(`Hustings is at http://127.0.0.1:${server.address().port}/`));
server.listen(Number(port ?? 8080), "127.0.0.1");
