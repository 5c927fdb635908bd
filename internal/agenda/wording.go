package agenda

import (
	"slices"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/fault"
)

// wording is what customers read, in one language.
type wording struct {
	choose, open, simulated, layout string
	days                            [7]string
}

var wordings = map[string]wording{
	"pt-BR": {"Escolha um horário para %s:", "Ver horários", "[Simulação]", "02/01 às 15:04", [7]string{"dom", "seg", "ter", "qua", "qui", "sex", "sáb"}},
	"en":    {"Choose a time for %s:", "See times", "[Simulated]", "2 Jan at 15:04", [7]string{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"}},
}

func (w wording) when(t time.Time) string { return w.days[t.Weekday()] + ", " + t.Format(w.layout) }

const localLayout = "2006-01-02T15:04"

// stamp is how tools write a time: on the business's clock, with the offset only
// in the hour that comes twice when daylight saving ends.
func (c *calendar) stamp(t time.Time) string {
	text := t.In(c.zone).Format(localLayout)
	if again, _ := c.parse(text); !again.Equal(t) {
		return t.In(c.zone).Format(localLayout + "Z07:00")
	}
	return text
}

func (c *calendar) parse(text string) (time.Time, error) {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{localLayout, localLayout + ":05", localLayout + "Z07:00", time.RFC3339} {
		// A time that the clocks skip would be read as another.
		if t, err := time.ParseInLocation(layout, text, c.zone); err == nil && strings.HasPrefix(text, t.Format(localLayout)) {
			return t, nil
		}
	}
	return time.Time{}, fault.Invalid("start", "must be a slot such as 2027-03-11T14:30")
}

// join skips empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
