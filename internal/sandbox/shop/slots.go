package shop

import (
	"context"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// slotLayout is the form of a row's id, which comes back when the customer taps it.
const slotLayout = "2006-01-02T15:04"

var (
	weekdays = [...]string{"domingo", "segunda", "terça", "quarta", "quinta", "sexta", "sábado"}
	hours    = []string{"08:30", "10:00", "11:30", "14:00", "15:30", "17:00"}
)

func dayName(day time.Time) string { return weekdays[day.Weekday()] + ", " + day.Format("02/01") }

type slotsArguments struct {
	Day    string `json:"data" jsonschema:"O dia, como AAAA-MM-DD."`
	Period string `json:"periodo,omitempty" jsonschema:"manha ou tarde. Sem ele, o dia inteiro."`
}

func freeSlots(_ context.Context, _ *mcp.CallToolRequest, arguments slotsArguments) (*mcp.CallToolResult, any, error) {
	day, err := time.ParseInLocation(time.DateOnly, arguments.Day, zone)
	if err != nil {
		return refusal("Não entendi a data. Qual dia você prefere?")
	}
	offered := hours
	switch arguments.Period {
	case "manha", "manhã":
		offered = hours[:3]
	case "tarde":
		offered = hours[3:]
	}
	var rows []object
	for _, hour := range offered {
		id := arguments.Day + "T" + hour
		if _, free := slotAt(id); free {
			rows = append(rows, object{"id": id, "title": hour, "description": "Revisão completa, 1 hora"})
		}
	}
	if rows == nil {
		return refusal("Não há mais horários nesse período de " + dayName(day) + ". Que tal amanhã?")
	}
	return nil, object{"success": true, "data": object{"livres": len(rows)}, "atalia": object{
		"send":  object{"type": "list", "text": "Temos estes horários para " + dayName(day) + ":", "button": "Ver horários", "rows": rows},
		"final": true,
	}}, nil
}

func slotAt(id string) (at time.Time, free bool) {
	at, err := time.ParseInLocation(slotLayout, id, zone)
	return at, err == nil && slices.Contains(hours, at.Format("15:04")) && at.After(time.Now())
}

type bookArguments struct {
	Slot string `json:"horario" jsonschema:"O id da linha que o cliente escolheu, como AAAA-MM-DDTHH:MM."`
}

func book(_ context.Context, _ *mcp.CallToolRequest, arguments bookArguments) (*mcp.CallToolResult, any, error) {
	at, free := slotAt(arguments.Slot)
	if !free {
		return refusal("Esse horário não está livre. Quer ver os outros?")
	}
	return nil, object{
		"success": true,
		"data":    object{"reservado": arguments.Slot},
		"atalia": object{
			"send": object{
				"type": "buttons", "header": "Revisão marcada",
				"text": "Esperamos você " + dayName(at) + ", às " + at.Format("15:04") + ". Quer aproveitar e acertar o pedido " + openOrder + "?",
				"buttons": []object{
					{"id": "pix", "title": "Pagar com Pix"}, {"id": "boleto", "title": "Receber o boleto"}, {"id": "depois", "title": "Agora não"},
				},
			},
			"tags":  []string{"revisao-marcada"},
			"final": true,
		},
		"event": object{"name": "schedule", "id": arguments.Slot},
	}, nil
}
