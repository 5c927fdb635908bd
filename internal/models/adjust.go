package models

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// lessonKey holds what decides whether a model accepts a request's settings.
type lessonKey struct {
	model, effort string
	tools         bool
}

// adjustments are what a model's errors have taught about asking it.
type adjustments struct {
	quirks quirks
	// once are the quirks blamed on this conversation rather than on the
	// model, such as one broken image. They are not remembered.
	once quirks
	// tools is shared between calls: copy it to change it.
	tools map[string]refusedTool
}

// refusedTool is offered without strict mode and, if refused again, left out.
// A new schema gets a new chance.
type refusedTool struct {
	parameters string
	leftOut    bool
}

const (
	// Tools are refused one request at a time. Past this many, strict mode itself is the trouble.
	maxLooseTools = 4
	// Past this many, the error is more useful than an answer.
	maxLeftOutTools = 8
)

func (a adjustments) lasting() adjustments { return adjustments{quirks: a.quirks, tools: a.tools} }

func (a adjustments) refused(tool Tool) (refusedTool, bool) {
	refused, ok := a.tools[tool.Name]
	if !ok || refused.parameters != string(tool.Parameters) {
		return refusedTool{}, false
	}
	return refused, true
}

// learn looks in a fault for something that p could do without, and reports
// whether it found any.
func (a *adjustments) learn(f *fault, p *prompt) bool {
	switch {
	case f.mentions(blind...) && p.giveUp(&a.quirks, noImages&p.holds):
		return true
	case f.status == http.StatusRequestEntityTooLarge:
		return p.giveUp(&a.once, noPDFs&p.holds) || p.giveUp(&a.once, noImages&p.holds)
	case f.kind == ContextTooLong: // no trimming of history makes room for a huge document
		return p.giveUp(&a.once, noPDFs&p.holds)
	case f.kind != BadRequest:
		return false
	}
	// Tools come first: an error about a schema may quote any word.
	if i, ok := blamedTool(f, p.tools); ok {
		return a.learnTool(f, p, p.tools[i])
	}
	return a.learnSetting(f, p) || a.learnContent(f, p)
}

// giveUp adds a quirk to a set, unless the prompt that failed had it already.
func (p *prompt) giveUp(set *quirks, quirk quirks) bool {
	if quirk == 0 || p.quirks.has(quirk) {
		return false
	}
	*set |= quirk
	return true
}

// blind are the ways of saying that a model reads no images at all.
var blind = []string{
	"only supported by certain models", "support image", "support vision", "support multimodal",
	"not a multimodal", "required for image input", "unknown variant `image_url`", "content must be a string",
}

func (a *adjustments) learnSetting(f *fault, p *prompt) bool {
	unknown := f.mentions("unsupported", "not support", "unknown", "unrecognized", "not permitted", "not allowed")
	for _, rule := range []struct {
		quirk   quirks
		applies bool
	}{
		{noTemperature, p.Temperature != nil && f.mentions("temperature")},
		{otherLimit, p.MaxOutputTokens > 0 && unknown && f.mentions("max_tokens", "max_completion_tokens")},
		{noCacheBreakpoint, f.mentions("prompt_cache_breakpoint")},
		{noCacheKey, f.mentions("prompt_cache_key")},
		{noStore, p.provider.API == Chat && unknown && f.mentions(" store", `"store"`, "'store'")},
		{noInclude, p.provider.API == Responses && unknown && f.mentions("include", "encrypted content")},
		{noToolChoice, p.ForbidTools && f.mentions("tool_choice", "tool choice")},
		{noStrict, len(p.tools) > 0 && unknown && f.mentions("strict")},
		{oneSystem, f.mentions("system message", "system role", "role 'system'", "roles must alternate")},
	} {
		if rule.applies && p.giveUp(&a.quirks, rule.quirk) {
			return true
		}
	}
	if !f.mentions("reasoning_effort", "reasoning.effort", "reasoning effort", "support thinking", "thinking level") {
		return false
	}
	switch {
	case f.mentions("/v1/responses") && p.ReasoningEffort != "none" && !p.quirks.has(effortNone|noEffort):
		return p.giveUp(&a.quirks, effortNone) // some models call tools on Chat Completions only so
	case nearest[p.ReasoningEffort] != "" && !p.quirks.has(effortNone):
		return p.giveUp(&a.quirks, nearestEffort)
	}
	return p.ReasoningEffort != "" && p.giveUp(&a.quirks, noEffort)
}

// learnContent gives up replayed reasoning and files. Providers word these
// errors in too many ways to list, so any refusal of the body is worth a try.
func (a *adjustments) learnContent(f *fault, p *prompt) bool {
	if f.mentions("reasoning", "encrypted", "signature", "extra_content", "item with id") && p.giveUp(&a.once, noReplay&p.holds) {
		return true
	}
	if f.status == 0 || f.status == http.StatusNotFound && !f.mentions("file", "pdf") {
		return false
	}
	first, second := noPDFs, noImages
	if f.mentions("image") && !f.mentions("pdf", "'file'", "`file`") {
		first, second = second, first
	}
	return p.giveUp(&a.once, first&p.holds) || p.giveUp(&a.once, second&p.holds)
}

var (
	// Gemini says tools[0].function_declarations[3], Anthropic tools.3, and the others tools[3].
	toolIndex = regexp.MustCompile(`tools(?:\[0\]\.function_declarations)?[\[.](\d+)`)
	toolName  = regexp.MustCompile(`schema for (?:function|tool) '?([\w-]+)`)
)

func blamedTool(f *fault, tools []offer) (int, bool) {
	if match := toolIndex.FindStringSubmatch(f.text); match != nil {
		i, err := strconv.Atoi(match[1])
		return i, err == nil && i < len(tools)
	}
	if match := toolName.FindStringSubmatch(f.text); match != nil {
		i := slices.IndexFunc(tools, func(tool offer) bool { return strings.EqualFold(tool.Name, match[1]) })
		return i, i >= 0
	}
	return 0, false
}

func (a *adjustments) learnTool(f *fault, p *prompt, tool offer) bool {
	leftOut := len(p.Tools) - len(p.tools)
	loose := 0
	for _, other := range p.tools {
		if !other.strict {
			loose++
		}
	}
	if (loose >= maxLooseTools || f.mentions(".strict", `"strict"`)) && p.giveUp(&a.quirks, noStrict) {
		return true
	}
	if !tool.strict && (len(p.tools) == 1 || leftOut >= maxLeftOutTools) {
		return false
	}
	tools := map[string]refusedTool{}
	maps.Copy(tools, a.tools)
	tools[tool.Name] = refusedTool{parameters: string(tool.Parameters), leftOut: !tool.strict}
	a.tools = tools
	return true
}

func (a adjustments) describe(req Request) (words []string) {
	for _, visible := range visibleQuirks {
		if (a.quirks | a.once).has(visible.quirk) {
			words = append(words, visible.words)
		}
	}
	if effort := a.quirks.effort(req.ReasoningEffort); effort != req.ReasoningEffort {
		words = append(words, "reasoning effort "+cmp.Or(effort, "left out"))
	}
	for _, tool := range req.Tools {
		if refused, ok := a.refused(tool); refused.leftOut {
			words = append(words, fmt.Sprintf("tool %s left out: the provider refuses its schema", tool.Name))
		} else if ok {
			words = append(words, fmt.Sprintf("tool %s not strict", tool.Name))
		}
	}
	return words
}
