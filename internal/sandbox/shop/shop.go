// Package shop is the demo's business: a bicycle shop whose MCP server is built
// on the official Go SDK, as a tenant's would be. It keeps no state.
package shop

import (
	"context"
	"crypto/subtle"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Name is what customers call the shop.
const Name = "Bicicletaria Ipê"

// Instructions tell the shop's agent its job.
const Instructions = `Você atende os clientes da ` + Name + ` pelo WhatsApp. A loja vende peças e faz revisão de bicicletas.
Responda no idioma do cliente, em poucas frases e com simpatia.
Use as ferramentas para tudo que envolva pedidos, horários e pagamentos, e nunca invente um dado.
Se o cliente quiser pagar ou pedir a segunda via sem dizer o pedido, chame a ferramenta sem o número: ela usa o pedido em aberto.`

// MCPPath is where [Handler] serves MCP.
const MCPPath = "/mcp"

// zone is the shop's clock, which is also a new tenant's.
var zone = time.FixedZone("BRT", -3*60*60)

type object = map[string]any

// refusal is a business failure, which the model explains to the customer.
func refusal(message string) (*mcp.CallToolResult, any, error) {
	return nil, object{"success": false, "message": message}, nil
}

// Handler serves the shop's tools to callers that have the bearer token, and its
// boletos to anyone. baseURL is where customers reach it.
func Handler(baseURL, token string) http.Handler {
	readOnly := &mcp.ToolAnnotations{ReadOnlyHint: true}
	server := mcp.NewServer(&mcp.Implementation{Name: "bicicletaria-ipe", Title: Name, Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{
		Name: "consultar_pedido", Annotations: readOnly,
		Description: "Informa a situação, a entrega, o total e o pagamento de um pedido.",
	}, orderStatus)
	mcp.AddTool(server, &mcp.Tool{
		Name: "horarios_livres", Annotations: readOnly,
		Description: "Envia ao cliente a lista de horários livres da oficina em um dia, para ele escolher um.",
	}, freeSlots)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "reservar_horario",
		Description: "Reserva o horário de revisão que o cliente escolheu e envia a confirmação.",
	}, book)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "gerar_cobranca",
		Description: "Envia ao cliente um Pix para pagar um pedido. Use quando ele quiser pagar.",
	}, charge)
	mcp.AddTool(server, &mcp.Tool{
		Name: "segunda_via_boleto", Annotations: readOnly,
		Description: "Envia ao cliente a segunda via do boleto de um pedido, em PDF e como link.",
	}, boletos{baseURL}.send)
	mcp.AddTool(server, &mcp.Tool{
		Name:        "chamar_atendente",
		Description: "Passa a conversa para uma pessoa da loja. Use só quando o cliente pedir.",
	}, handOver)

	mux := http.NewServeMux()
	mux.Handle(MCPPath, requireToken(token)(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})))
	mux.HandleFunc("GET /boletos/{file}", serveBoleto)
	return mux
}

func requireToken(token string) func(http.Handler) http.Handler {
	return auth.RequireBearerToken(func(_ context.Context, given string, _ *http.Request) (*auth.TokenInfo, error) {
		if subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour)}, nil
	}, nil)
}

func handOver(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
	return nil, object{"success": true, "atalia": object{
		"send":   object{"type": "text", "text": "Claro! Já chamei alguém da equipe para falar com você."},
		"status": "waiting",
		"final":  true,
	}}, nil
}
