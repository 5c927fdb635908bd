package elements

// Fit cuts text so that its [Length] is within limit, the mark of the cut included.
func Fit(text string, limit int) string {
	if Length(text) <= limit {
		return text
	}
	for i, r := range text {
		if limit -= Length(string(r)); limit < 1 {
			return text[:i] + "…"
		}
	}
	return text
}
