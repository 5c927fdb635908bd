package mcpcheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpservers/mcptest"
)

func codes(advice []mcpcheck.Advice) string {
	var all []string
	for _, item := range advice {
		all = append(all, item.Code)
	}
	return strings.Join(all, " ")
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func TestAdviceOnATool(t *testing.T) {
	t.Parallel()
	const clear = `"description":"Books a repair on the given day."`
	takes := func(schema string, names ...string) string {
		return `"name":"book",` + clear + `,"inputSchema":{"properties":{"` + strings.Join(names, `":`+schema+`,"`) + `":` + schema + `}}`
	}
	const described, bare = `{"type":"string","description":"As it was given."}`, `{"type":"string"}`
	for _, test := range []struct{ tool, want string }{
		{takes(described, "slot"), ""},
		{`"name":"book"`, "missing_description"},
		{`"name":"cancelOrder","description":"Cancels the order."`, "vague_description"},
		{`"name":"gerar_cobranca","description":"Gera uma cobrança"`, "vague_description"},
		{`"name":"book","description":"指定した日に修理を予約します"`, ""},
		{`"name":"star_repository","description":"Star a GitHub repository"`, ""},
		{takes(bare, "slot", "kind"), "undescribed_parameters"},
		{takes(bare, "day", "url"), ""},
		{takes(described, numbered("p", 15)...), ""},
		{takes(described, numbered("p", 16)...), "too_many_parameters"},
		{`"name":"loja.reservar",` + clear, "renamed"},
		{`"name":"consultar_pedido",` + clear, "not_read_only"},
		{`"name":"getOrder","annotations":{"readOnlyHint":true},` + clear, ""},
		{`"name":"get_or_create_cart",` + clear, ""},
		{takes(described, "telefone_do_cliente"), "identity_parameter"},
		{takes(bare, "customerId"), "identity_parameter"},
		{takes(described, "whatsAppNumber"), "identity_parameter"},
		{takes(described, "cpf"), "identity_parameter"},
		{takes(described, "store_phone", "email", "id", "customer_note"), ""},
	} {
		report := run(t, mcptest.New(t, "{"+test.tool+"}").URL)
		if tool := report.Tools[0]; codes(tool.Advice) != test.want || tool.Problem != "" {
			t.Errorf("%s: got %+v %s, want %q", test.tool, tool.Advice, tool.Problem, test.want)
		}
	}
}

func TestAdviceOnNamesThatAreNearlyAlike(t *testing.T) {
	t.Parallel()
	tools := run(t, mcptest.New(t, mcptest.Tool("book_repair"), mcptest.Tool("bookRepair")).URL).Tools
	if codes(tools[0].Advice) != "missing_description" || codes(tools[1].Advice) != "missing_description duplicate_name" {
		t.Errorf("got %+v", tools)
	}
}

func TestAdviceOnTheNumberOfTools(t *testing.T) {
	t.Parallel()
	for count, want := range map[int]string{0: "no_tools", 30: "", 31: "too_many_tools"} {
		var tools []string
		for _, name := range numbered("tool", count) {
			tools = append(tools, mcptest.Tool(name))
		}
		if report := run(t, mcptest.New(t, tools...).URL); !report.OK || codes(report.Advice) != want {
			t.Errorf("%d tools: got %+v, want %q", count, report.Advice, want)
		}
	}
}
