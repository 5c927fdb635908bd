package terminal

import (
	"fmt"

	"github.com/prosahq/prosa/internal/sandbox"
	"github.com/prosahq/prosa/internal/sandbox/shop"
)

// suggestions each lead to one of the shop's tools.
var suggestions = [][2]string{
	{"Meu pedido 1042 já saiu?", "an order's status"},
	{"Tem horário amanhã de manhã?", "a list to pick from"},
	{"Quero pagar", "a Pix charge"},
	{"Quero a segunda via", "a PDF and a link"},
}

func (c *chat) welcome(options sandbox.Options) {
	c.line(span{bold, "Prosa demo"})
	c.paragraph(span{}, span{normal, "You are a customer of " + shop.Name + ", a sample bicycle shop. WhatsApp is a local stand-in; " +
		"the webhooks, the agent and the calls to the shop's MCP server are the production code."})
	c.line()
	model := c.sandbox.Model
	if options.Model.APIKey == "" {
		model = "a rule-based stand-in; set OPENAI_API_KEY for a real one"
	}
	for _, row := range [][2]string{
		{"Panel", c.sandbox.PanelURL}, {"Phone", c.sandbox.PhoneURL}, {"Model", model},
		{"API docs", c.sandbox.URL + "/docs"}, {"API key", c.sandbox.APIKey}, {"Data, log", options.Dir},
	} {
		c.line(span{faint, fmt.Sprintf("  %-11s", row[0])}, span{normal, row[1]})
	}
	c.line()
	c.paragraph(span{}, span{normal, "Panel signs you in as the shop's owner. Phone lets you be a customer in the browser, and opens the panel again."})
	c.line()
	c.line(span{normal, "Try these, in Portuguese or English. Ctrl-C leaves."})
	for _, suggestion := range suggestions {
		c.line(span{cyan, fmt.Sprintf("  %-31s", suggestion[0])}, span{faint, suggestion[1]})
	}
	c.line()
}
