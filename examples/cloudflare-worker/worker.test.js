import assert from "node:assert/strict";
import { test } from "node:test";
import worker from "./worker.js";

function send(body, { token = "secret", env = { MCP_TOKEN: "secret" }, method = "POST" } = {}) {
  return worker.fetch(new Request("https://loja.example/mcp", { method, body, headers: { Authorization: `Bearer ${token}` } }), env);
}

async function rpc(method, params) {
  const reply = await (await send(JSON.stringify({ jsonrpc: "2.0", id: 0, method, params }))).json();
  assert.equal(reply.id, 0);
  return reply;
}

const call = async (name, args) => JSON.parse((await rpc("tools/call", { name, arguments: args })).result.content[0].text);

test("completes the handshake and lists its tools", async () => {
  assert.deepEqual((await rpc("initialize", {})).result.capabilities, { tools: {} });
  assert.equal((await send('{"jsonrpc":"2.0","method":"notifications/initialized"}')).status, 202);
  assert.deepEqual((await rpc("tools/list")).result.tools.map((tool) => tool.name), ["consultar_pedido", "horarios_livres"]);
});

test("answers with data, a business failure or an element", async () => {
  assert.equal((await call("consultar_pedido", { numero: "1042" })).data.situacao, "saiu para entrega");
  assert.equal((await call("consultar_pedido", { numero: "7" })).success, false);
  assert.equal((await call("horarios_livres")).atalia.send.type, "list");
});

test("refuses a wrong token, and every token when none is set", async () => {
  assert.equal((await send("{}", { token: "wrong" })).status, 401);
  assert.equal((await send("{}", { token: "undefined", env: {} })).status, 401);
});

test("refuses what it does not know", async () => {
  assert.equal((await rpc("resources/list")).error.code, -32601);
  assert.equal((await rpc("tools/call", { name: "other" })).error.code, -32602);
  assert.equal((await send("not JSON")).status, 400);
  assert.equal((await send(undefined, { method: "GET" })).status, 405);
});
