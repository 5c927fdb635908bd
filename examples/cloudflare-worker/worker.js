const tools = [
  { name: "consultar_pedido", description: "Situação de um pedido. Use quando o cliente perguntar por uma entrega.",
    inputSchema: { type: "object", properties: { numero: { type: "string", description: "Número do pedido, como 1042" } }, required: ["numero"] },
    annotations: { readOnlyHint: true },
    run: ({ numero }) => numero === "1042"
      ? { success: true, data: { numero, situacao: "saiu para entrega" } }
      : { success: false, message: "Pedido não encontrado" } },
  { name: "horarios_livres", description: "Envia ao cliente os horários livres de amanhã. Use quando ele quiser agendar.",
    inputSchema: { type: "object", properties: {} },
    annotations: { readOnlyHint: true },
    run: () => ({ success: true, atalia: { final: true, send: { type: "list", text: "Qual horário fica melhor?", button: "Ver horários",
      rows: [{ id: "0900", title: "09:00" }, { id: "1030", title: "10:30" }] } } }) },
];

async function answer({ method, params }) {
  if (method === "initialize") return { result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "loja", version: "1.0.0" } } };
  if (method === "tools/list") return { result: { tools } }; // JSON leaves out the functions
  if (method !== "tools/call") return { error: { code: -32601, message: "Method not found" } };
  const tool = tools.find((tool) => tool.name === params?.name);
  if (!tool) return { error: { code: -32602, message: "Unknown tool" } };
  return { result: { content: [{ type: "text", text: JSON.stringify(await tool.run(params.arguments ?? {})) }] } };
}

// Comparing digests keeps the time taken from giving the token away.
const digest = async (text) => new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))).join();

export default {
  async fetch(request, env) {
    const given = request.headers.get("Authorization") ?? "";
    if (!env.MCP_TOKEN || (await digest(given)) !== (await digest(`Bearer ${env.MCP_TOKEN}`))) return new Response("Unauthorized", { status: 401 });
    if (request.method !== "POST") return new Response(null, { status: 405, headers: { Allow: "POST" } });
    const message = await request.json().catch(() => null);
    if (typeof message?.method !== "string") return new Response("Not a JSON-RPC request", { status: 400 });
    if (message.id === undefined) return new Response(null, { status: 202 }); // a notification
    return Response.json({ jsonrpc: "2.0", id: message.id, ...(await answer(message)) });
  },
};
