package mcpcheck

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A description with fewer words is vague, unless it has minBytes: some
// languages put no spaces between words.
const (
	minWords = 3
	minBytes = 30
)

// The vocabulary is English and Portuguese, without accents.
var (
	fillers = set(strings.Fields(`a an the of for to this tool function that o os as um uma de do da para esta ferramenta funcao que`)...)
	// evident parameters need no description.
	evident = set("path", "url", "query", "text", "message", "texto", "mensagem")
	lookups = set(strings.Fields(`get list search find lookup show read describe view
		buscar busca consultar consulta listar lista obter pesquisar procurar ver mostrar`)...)
	// A name with one of these does more than look, as in get_or_create_cart.
	conjunctions = set("and", "or", "e", "ou")
	// A lookup verb may also be a noun, as in list_add_item.
	changes = set(strings.Fields(`add create update delete remove set send cancel
		adicionar criar atualizar excluir remover enviar cancelar`)...)

	customers = set(strings.Fields(`customer client contact patient cliente contato paciente cpf`)...)
	phones    = set(strings.Fields(`phone telephone whatsapp msisdn wa telefone celular fone`)...)
	// qualifiers say nothing of whose identity a parameter holds.
	qualifiers = set(strings.Fields(`id number code email user numero codigo cnpj usuario de do`)...)
)

func set(members ...string) map[string]bool {
	has := make(map[string]bool, len(members))
	for _, member := range members {
		has[member] = true
	}
	return has
}

// words splits prose, snake_case and camelCase into lower-case words without accents.
func words(text string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range norm.NFD.String(text) {
		if unicode.Is(unicode.Mn, r) {
			continue
		}
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		afterLower = unicode.IsLower(r)
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isVague(description []string) bool {
	telling := slices.DeleteFunc(slices.Clone(description), func(word string) bool { return fillers[word] })
	return len(telling) < minWords && len(strings.Join(telling, "")) < minBytes
}

func looksLikeLookup(name []string) bool {
	return len(name) > 0 && lookups[name[0]] &&
		!slices.ContainsFunc(name, func(word string) bool { return conjunctions[word] || changes[word] })
}

// identityRemedy is empty unless a parameter's name says who the customer is.
// Any other word in it, as in store_phone, makes it someone else's.
func identityRemedy(name []string) string {
	var customer, phone bool
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(name, " "), "whats app", "whatsapp")) {
		switch {
		case customers[word]:
			customer = true
		case phones[word]:
			phone = true
		case !qualifiers[word]:
			return ""
		}
	}
	switch {
	case phone:
		return `In the agent's binding, fix it to {"$context": "contact.phone"}.`
	case customer:
		return `In the agent's binding, fix it to a field of the contact, or have the tool read the contact in _meta["prosa/context"].`
	}
	return ""
}
