package models

// BytesPerToken is the usual rule of thumb. Each model counts in its own way.
const BytesPerToken = 4

// Tokens estimates what the tool adds to each request.
func (t Tool) Tokens() int {
	return (len(t.Name) + len(t.Description) + len(t.Parameters)) / BytesPerToken
}
