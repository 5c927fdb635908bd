package toolschema

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Weights of the ways in which a value can miss a variant.
const (
	plainForm = 1       // valid, but not how strict mode would have written it
	wrong     = 1 << 10 // invalid, or valid only once something is dropped
	wrongTag  = 1 << 20 // outside an enum, so most likely meant for another variant
)

// restored is a value from the model, put back in the tool's own form.
type restored struct {
	value   any
	variant *variant
	misfits int      // how badly it fitted, to choose among variants
	fault   *problem // the first string that should have held JSON and did not
}

// include accounts for a part of the value, found under key.
func (r *restored) include(key string, part restored) {
	r.misfits += part.misfits
	if r.fault == nil && part.fault != nil {
		r.fault = &problem{append([]string{key}, part.fault.path...), part.fault.message}
	}
}

// restore follows the variant that fits value best, and leaves value itself unchanged.
// What fits none is passed on as it is, for validation to explain.
func (s *shape) restore(value any, work *budget) restored {
	best := restored{value: value, misfits: wrong}
	for _, v := range s.variants {
		if !work.spend(1) {
			break
		}
		candidate := v.restore(value, work)
		if candidate.variant != nil && (best.variant == nil || candidate.misfits < best.misfits) {
			if best = candidate; best.misfits == 0 {
				break
			}
		}
	}
	return best
}

// restore returns no variant when value is of another type.
func (v *variant) restore(value any, work *budget) restored {
	if v.ref != nil {
		return v.ref.restore(value, work)
	}
	if text, ok := value.(string); ok && v.asText {
		return v.restoreText(text)
	}
	switch {
	case !hasType(value, v.typ):
		return restored{}
	case v.asText:
		return restored{value: value, variant: v, misfits: plainForm}
	case v.typ == "object":
		return v.restoreObject(value.(*object), work)
	case v.typ == "array":
		return v.restoreArray(value.([]any), work)
	case v.allowed != nil && !v.allowed[enumKey(value)]:
		return restored{value: value, variant: v, misfits: wrongTag}
	}
	return restored{value: value, variant: v}
}

func (v *variant) restoreText(text string) restored {
	value, err := decode([]byte(text))
	inner, quoted := value.(string)
	switch {
	case err == nil && hasType(value, v.typ):
		return restored{value: value, variant: v}
	case v.typ == anyType: // text that was not put in quotes
		return restored{value: text, variant: v}
	case v.besideText && quoted && strings.IndexAny(strings.TrimLeft(inner, "\"\\ \t\r\n"), "{[") == 0:
		// Quotes are the way to send a string that would be taken for JSON.
		return restored{value: inner, variant: v}
	case v.besideText:
		return restored{}
	case err == nil:
		return restored{value: value, variant: v, misfits: wrong}
	}
	message := "must hold a JSON " + v.typ + ", but is not valid JSON: " + err.Error()
	return restored{value: text, variant: v, misfits: wrong, fault: &problem{message: message}}
}

func (v *variant) restoreArray(given []any, work *budget) restored {
	items := slices.Clone(given)
	result := restored{value: items, variant: v}
	for i, item := range given {
		s := v.items
		if i < len(v.prefix) {
			s = v.prefix[i]
		}
		if s == nil {
			break
		}
		part := s.restore(item, work)
		if items[i] = part.value; part.misfits > 0 {
			result.include(strconv.Itoa(i), part)
		}
	}
	return result
}

func (v *variant) restoreObject(given *object, work *budget) restored {
	out := &object{keys: make([]string, 0, given.len())}
	result := restored{value: out, variant: v}
	work.spend(given.len() + len(v.fields)/8)
	for key, value := range given.all() {
		switch f := v.byName[key]; {
		case f == nil && v.extras == "":
			result.misfits += wrong
		case f == nil && key == v.extras:
			result.include(key, v.restoreExtras(value, out))
		case f == nil:
			result.misfits += plainForm
			if value != nil && !v.resemblesHidden(key) {
				out.set(key, value)
			}
		case f.hidden, value == nil && !f.required:
		default:
			part := f.shape.restore(value, work)
			result.include(key, part)
			// Where the tool takes no null, "null" in a string also means omitted.
			if part.value != nil || f.required || part.misfits < wrong {
				out.set(f.name, part.value)
			}
		}
	}
	for _, f := range v.fields {
		switch {
		case f.hidden, given.has(f.alias):
		case f.required && !given.has(f.name):
			result.misfits += wrong
		default:
			result.misfits += plainForm
		}
	}
	return result
}

// restoreExtras spreads undeclared properties into out. They never stand in for declared ones.
func (v *variant) restoreExtras(value any, out *object) restored {
	result := restored{value: value}
	if text, ok := value.(string); ok {
		result = (&variant{typ: "object"}).restoreText(text)
	}
	extras, ok := result.value.(*object)
	if !ok && result.value != nil && result.fault == nil {
		return restored{misfits: wrong, fault: &problem{message: "must hold a JSON object, but got " + typeOf(result.value)}}
	}
	for key, value := range extras.all() {
		if f := v.byName[key]; (f == nil || f.name != key) && !v.resemblesHidden(key) {
			out.set(key, value)
		}
	}
	return restored{misfits: result.misfits, fault: result.fault}
}

// resemblesHidden reports whether a lenient server could take key for a hidden
// parameter: many ignore case, and some punctuation too.
func (v *variant) resemblesHidden(key string) bool {
	return slices.ContainsFunc(v.hidden, func(name string) bool { return skeleton(name) == skeleton(key) })
}

func skeleton(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(unicode.ToUpper(r))
		}
		return -1
	}, name)
}
