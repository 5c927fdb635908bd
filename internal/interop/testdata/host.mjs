// Serves the Cloudflare Worker whose file is the argument, under Node.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const { default: worker } = await import(pathToFileURL(process.argv[2]));

createServer(async (incoming, outgoing) => {
  const { method, headers, url } = incoming;
  const body = method === "POST" ? await buffer(incoming) : undefined;
  const response = await worker.fetch(new Request(`http://${headers.host}${url}`, { method, headers, body }), process.env);
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
}).listen(process.env.PORT, "127.0.0.1");
