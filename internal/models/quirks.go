package models

// quirks is a set of ways in which a request departs from what OpenAI takes.
type quirks uint32

const (
	noTemperature quirks = 1 << iota
	nearestEffort
	effortNone
	noEffort
	maxTokens  // the older name of max_completion_tokens
	otherLimit // whichever of the two names is not the dialect's habit
	noStore    // Chat Completions only, where false is the default
	noCacheKey
	noCacheBreakpoint
	noInclude
	noToolChoice
	noStrict
	oneSystem
	noReplay
	noImages
	noPDFs

	noOpenAIFields = noStore | noCacheKey | noCacheBreakpoint
)

// has reports whether any of some is in the set.
func (q quirks) has(some quirks) bool { return q&some != 0 }

// visibleQuirks are those that can change an answer, in the words of a trace.
var visibleQuirks = []struct {
	quirk quirks
	words string
}{
	{noTemperature, "temperature left out"},
	{noStrict, "tools not strict"},
	{oneSystem, "system messages joined"},
	{noReplay, "earlier reasoning left out"},
	{noImages, "images left out"},
	{noPDFs, "PDFs left out"},
}

// effort is the reasoning effort to send in place of the one wished for.
func (q quirks) effort(wish string) string {
	switch {
	case q.has(noEffort):
		return ""
	case q.has(effortNone):
		return "none"
	case q.has(nearestEffort):
		return nearest[wish]
	}
	return wish
}

// nearest maps the efforts that only some models have to ones that all do.
var nearest = map[string]string{"none": "low", "minimal": "low", "xhigh": "high", "max": "high"}
