"""A whole MCP server for Prosa. Run: MCP_TOKEN=secret python3 server.py"""

import hmac
import json
import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = os.environ.get("MCP_TOKEN") or sys.exit("Set MCP_TOKEN.")


def consultar_pedido(arguments):
    if arguments.get("numero") != "1042":
        return {"success": False, "message": "Pedido não encontrado"}
    return {"success": True, "data": {"numero": "1042", "situacao": "saiu para entrega"}}


def horarios_livres(_arguments):
    rows = [{"id": "0900", "title": "09:00"}, {"id": "1030", "title": "10:30"}]
    send = {"type": "list", "text": "Qual horário fica melhor?", "button": "Ver horários", "rows": rows}
    return {"success": True, "atalia": {"final": True, "send": send}}


RUN = {"consultar_pedido": consultar_pedido, "horarios_livres": horarios_livres}
TOOLS = [
    {"name": "consultar_pedido", "description": "Situação de um pedido. Use quando o cliente perguntar por uma entrega.",
     "inputSchema": {"type": "object", "required": ["numero"],
                     "properties": {"numero": {"type": "string", "description": "Número do pedido, como 1042"}}},
     "annotations": {"readOnlyHint": True}},
    {"name": "horarios_livres", "description": "Envia ao cliente os horários livres de amanhã. Use quando ele quiser agendar.",
     "inputSchema": {"type": "object", "properties": {}}, "annotations": {"readOnlyHint": True}},
]


def answer(method, params):
    if method == "initialize":
        return {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                           "serverInfo": {"name": "loja", "version": "1.0.0"}}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS}}
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "Method not found"}}
    if params.get("name") not in RUN:
        return {"error": {"code": -32602, "message": "Unknown tool"}}
    result = RUN[params["name"]](params.get("arguments") or {})
    return {"result": {"content": [{"type": "text", "text": json.dumps(result, ensure_ascii=False)}]}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if not hmac.compare_digest(self.headers.get("Authorization", "").encode(), f"Bearer {TOKEN}".encode()):
            return self.reply(401)
        try:
            message = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            method = message["method"]
        except (ValueError, KeyError, TypeError):
            return self.reply(400)
        if "id" not in message:  # a notification
            return self.reply(202)
        reply = {"jsonrpc": "2.0", "id": message["id"], **answer(method, message.get("params") or {})}
        return self.reply(200, json.dumps(reply).encode())

    def do_GET(self):
        self.reply(405)

    def reply(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT") or 8787)), Handler).serve_forever()
