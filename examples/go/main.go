// A whole MCP server for Prosa. Run: MCP_TOKEN=secret go run main.go
package main

import (
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"time"
)

type object = map[string]any

var tools = json.RawMessage(`[
  {"name": "consultar_pedido", "description": "Situação de um pedido. Use quando o cliente perguntar por uma entrega.",
   "inputSchema": {"type": "object", "required": ["numero"],
                   "properties": {"numero": {"type": "string", "description": "Número do pedido, como 1042"}}},
   "annotations": {"readOnlyHint": true}},
  {"name": "horarios_livres", "description": "Envia ao cliente os horários livres de amanhã. Use quando ele quiser agendar.",
   "inputSchema": {"type": "object", "properties": {}}, "annotations": {"readOnlyHint": true}}]`)

var run = map[string]func(arguments object) object{
	"consultar_pedido": func(arguments object) object {
		if arguments["numero"] != "1042" {
			return object{"success": false, "message": "Pedido não encontrado"}
		}
		return object{"success": true, "data": object{"numero": "1042", "situacao": "saiu para entrega"}}
	},
	"horarios_livres": func(object) object {
		rows := []object{{"id": "0900", "title": "09:00"}, {"id": "1030", "title": "10:30"}}
		send := object{"type": "list", "text": "Qual horário fica melhor?", "button": "Ver horários", "rows": rows}
		return object{"success": true, "atalia": object{"final": true, "send": send}}
	},
}

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Name      string
		Arguments object
	}
}

func answer(r request) (key string, value object) {
	switch tool := run[r.Params.Name]; {
	case r.Method == "initialize":
		return "result", object{"protocolVersion": "2025-06-18", "capabilities": object{"tools": object{}}, "serverInfo": object{"name": "loja", "version": "1.0.0"}}
	case r.Method == "tools/list":
		return "result", object{"tools": tools}
	case r.Method != "tools/call":
		return "error", object{"code": -32601, "message": "Method not found"}
	case tool == nil:
		return "error", object{"code": -32602, "message": "Unknown tool"}
	default:
		text, _ := json.Marshal(tool(r.Params.Arguments))
		return "result", object{"content": []object{{"type": "text", "text": string(text)}}}
	}
}

func main() {
	token := os.Getenv("MCP_TOKEN")
	if token == "" {
		log.Fatal("Set MCP_TOKEN.")
	}
	http.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		var message request
		switch {
		case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1:
			w.WriteHeader(http.StatusUnauthorized)
		case json.NewDecoder(r.Body).Decode(&message) != nil || message.Method == "":
			w.WriteHeader(http.StatusBadRequest)
		case message.ID == nil: // a notification
			w.WriteHeader(http.StatusAccepted)
		default:
			key, value := answer(message)
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(object{"jsonrpc": "2.0", "id": message.ID, key: value})
		}
	})
	server := http.Server{Addr: "127.0.0.1:" + cmp.Or(os.Getenv("PORT"), "8787"), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
