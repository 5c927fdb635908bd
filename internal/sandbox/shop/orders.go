package shop

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/prosahq/prosa/internal/elements"
)

// openOrder is the one that the demo's customer has yet to pay.
const openOrder = "1042"

// pixKey is under a reserved domain, so no bank can pay it.
const pixKey = "pix@ipe.example"

type order struct {
	number, status, delivery string
	paid                     bool
	items                    []elements.Item
}

// orders before 1041 belong to the sample inbox.
var orders = map[string]order{
	"1035": {
		number: "1035", status: "está separado", delivery: "Sai assim que o pagamento entrar.",
		items: []elements.Item{{Name: "Pneu 29 x 2.25", Amount: 159_90, Quantity: 2}},
	},
	"1036": {
		number: "1036", status: "está separado", delivery: "Sai assim que o pagamento entrar.",
		items: []elements.Item{{Name: "Cadeirinha infantil", Amount: 429_00, Quantity: 1}},
	},
	"1037": {
		number: "1037", status: "está pronto", delivery: "Pode ser retirado na loja até as 18h.",
		items: []elements.Item{{Name: "Cadeado U-lock", Amount: 119_90, Quantity: 1}},
	},
	"1038": {
		number: "1038", status: "está a caminho", delivery: "Chega amanhã até o meio-dia.", paid: true,
		items: []elements.Item{{Name: "Selim de gel", Amount: 139_00, Quantity: 1}},
	},
	"1041": {
		number: "1041", status: "foi entregue", delivery: "Foi recebido na portaria, na semana passada.", paid: true,
		items: []elements.Item{{Name: "Capacete urbano", Amount: 189_90, Quantity: 1}},
	},
	openOrder: {
		number: openOrder, status: "saiu para entrega", delivery: "Deve chegar em até 2 horas.",
		items: []elements.Item{{Name: "Câmara de ar aro 29", Amount: 32_50, Quantity: 2}, {Name: "Farol recarregável", Amount: 84_90, Quantity: 1}},
	},
}

func (o order) total() (total elements.Centavos) {
	for _, item := range o.items {
		total += item.Amount * elements.Centavos(item.Quantity)
	}
	return total
}

type orderArguments struct {
	Number string `json:"numero,omitempty" jsonschema:"O número do pedido, como 1042. Sem ele, vale o pedido em aberto do cliente."`
}

// find returns the order, or what to tell the customer.
func (a orderArguments) find() (found order, problem string) {
	number := cmp.Or(strings.Trim(a.Number, "# "), openOrder)
	found, ok := orders[number]
	if !ok {
		return found, fmt.Sprintf("Não encontrei o pedido %.20s. Os seus pedidos são o 1041 e o 1042.", number)
	}
	return found, ""
}

func (a orderArguments) findUnpaid() (found order, problem string) {
	if found, problem = a.find(); found.paid {
		problem = "O pedido " + found.number + " já está pago."
	}
	return found, problem
}

func orderStatus(_ context.Context, _ *mcp.CallToolRequest, arguments orderArguments) (*mcp.CallToolResult, any, error) {
	o, problem := arguments.find()
	if problem != "" {
		return refusal(problem)
	}
	return nil, object{"success": true, "data": object{
		"numero": o.number, "situacao": o.status, "entrega": o.delivery, "total": o.total().String(), "pago": o.paid,
	}}, nil
}

func charge(_ context.Context, _ *mcp.CallToolRequest, arguments orderArguments) (*mcp.CallToolResult, any, error) {
	o, problem := arguments.findUnpaid()
	if problem != "" {
		return refusal(problem)
	}
	reference := "ped" + o.number
	return nil, object{
		"success": true,
		"data":    object{"numero": o.number, "total": o.total().String()},
		"atalia": object{
			"send": object{
				"type": "pix", "text": "Aqui está o Pix do pedido " + o.number + ".", "merchant_name": Name,
				"code": brCode(o.total(), reference), "amount": o.total(), "reference": reference, "items": o.items,
			},
			"tags":  []string{"pix-enviado"},
			"final": true,
		},
		"event": object{"name": "initiate_checkout", "value": o.total(), "currency": "BRL", "id": reference},
	}, nil
}

// brCode writes a static Pix "copia e cola". A real shop gets one from its bank.
func brCode(amount elements.Centavos, reference string) string {
	field := func(id int, value string) string { return fmt.Sprintf("%02d%02d%s", id, len(value), value) }
	payload := field(0, "01") +
		field(26, field(0, "br.gov.bcb.pix")+field(1, pixKey)) +
		field(52, "0000") + field(53, "986") + field(54, fmt.Sprintf("%d.%02d", amount/100, amount%100)) +
		field(58, "BR") + field(59, "BICICLETARIA IPE") + field(60, "CURITIBA") +
		field(62, field(5, reference)) + "6304"
	return payload + elements.Checksum(payload)
}
