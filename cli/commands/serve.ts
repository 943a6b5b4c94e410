// Serves the playground to this machine only.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type Command, EXIT, refusal } from "../command.js";

const dist = new URL("./", import.meta.url);

function respond({ url = "/" }: IncomingMessage, response: ServerResponse): void {
  const name = url.split("?")[0]?.slice(1) || "index.html";
  if (!/\.(html|m?js)$/.test(name) || !readdirSync(dist).includes(name))
    return void response.writeHead(404).end("Not found");
  const type = name.endsWith(".html") ? "text/html" : "text/javascript";
  response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": "no-cache" });
  response.end(readFileSync(new URL(name, dist)));
}

export const SERVE: Command = {
  name: "serve",
  usage: "[--port 8080]",
  summary: "Serves the playground on this machine only. It is the default command",
  options: { port: ["8080", "By default PORT, or 8080, or any free port if that is taken"] },
  examples: ["--port 3000"],
  async perform({ inputs, keys, options: { port = process.env.PORT } }) {
    const [extra] = [...Object.keys(keys).map((key) => `--${key}`), ...inputs];
    if (extra)
      throw refusal(`The server does not take ${extra}. Is a command missing, such as run? See --help.`);
    if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536))
      throw refusal(`The port must be a number up to 65535, not "${port}".`, "port");
    const server = createServer(respond);
    const listen = (wanted: number): Promise<unknown> =>
      once(server.listen(wanted, "127.0.0.1"), "listening");
    await listen(Number(port ?? 8080)).catch((error: NodeJS.ErrnoException) => {
      // Unless one was asked for, any free port will do.
      if (error.code === "EADDRINUSE" && port === undefined) return listen(0);
      throw refusal(`Cannot serve on port ${port ?? 8080}: ${error.message}`, "port");
    });
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    return { code: EXIT.ok, data: { url }, lines: async () => [`Hustings is at ${url}`] };
  },
};
