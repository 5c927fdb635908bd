package models

// BytesPerToken is the usual rule of thumb. Each model counts in its own way.
const BytesPerToken = 4

// Tokens estimates what the tool adds to each request.
func (t Tool) Tokens() int {
	return (len(t.Name) + len(t.Description) + len(t.Parameters)) / BytesPerToken
}

// Tokens estimates the request's input, files aside.
func (r Request) Tokens() (tokens int) {
	for _, tool := range r.Tools {
		tokens += tool.Tokens()
	}
	for _, m := range r.Messages {
		tokens += m.tokens()
	}
	return tokens
}

func (m Message) tokens() int {
	size := len(m.Text)
	for _, call := range m.Calls {
		size += len(call.Name) + len(call.Arguments)
	}
	return size / BytesPerToken
}
