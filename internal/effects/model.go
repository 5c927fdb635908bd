package effects

import (
	"cmp"
	"strings"

	"github.com/prosahq/prosa/internal/plain"
)

// maxSummary bounds what the model is told of each element.
const maxSummary = 1500

// ForModel returns Data and what became of the keys; it is never empty. With
// held, the caller applies no effects (Copilot), and the model is told so.
func (r Reading) ForModel(held bool) string {
	data := r.Data
	if strings.TrimSpace(data) == "" {
		data = "The tool returned nothing."
		if r.Failed {
			data = "The tool failed and gave no reason."
		}
	}
	notes := r.Effects.notes(held)
	if len(r.Problems) > 0 {
		notes = append(notes, "Refused as invalid, so the customer does not get it and it has no effect:")
		for _, problem := range r.Problems {
			notes = append(notes, "- "+problem.String())
		}
	}
	if r.Ignored != "" {
		notes = append(notes, "Ignored, with no effect: "+r.Ignored+".")
	}
	if len(notes) == 0 {
		return data
	}
	return data + "\n\n[Platform]\n" + strings.Join(notes, "\n")
}

func (e Effects) notes(held bool) (notes []string) {
	if len(e.Send) > 0 {
		heading := "Sent to the customer, ahead of your reply. Do not repeat it:"
		if held {
			heading = "Held back, not sent: the attendant may send it as a draft. Do not repeat it or say that it was sent:"
		}
		notes = append(notes, heading)
	}
	for _, element := range e.Send {
		summary := plain.Clip(element.Summary(), maxSummary)
		notes = append(notes, "- "+element.Type+": "+strings.ReplaceAll(summary, "\n", "\n  "))
	}
	if changes := e.changes(); changes != "" && held {
		notes = append(notes, "Held back, not applied: "+changes+".")
	} else if changes != "" {
		notes = append(notes, "Applied: "+changes+".")
	}
	return notes
}

var statusMeanings = map[string]string{
	StatusBot:      "you go on answering",
	StatusWaiting:  "a person will take over",
	StatusHuman:    "an attendant has the conversation",
	StatusResolved: "the conversation is closed",
}

func (e Effects) changes() string {
	var changes []string
	if e.Status != "" {
		changes = append(changes, "status "+cmp.Or(e.StatusName, e.Status)+" ("+statusMeanings[e.Status]+")")
	}
	if len(e.AddTags) > 0 {
		changes = append(changes, "add tags "+strings.Join(e.AddTags, ", "))
	}
	if len(e.RemoveTags) > 0 {
		changes = append(changes, "remove tags "+strings.Join(e.RemoveTags, ", "))
	}
	if e.Event != nil {
		changes = append(changes, "conversion "+e.Event.Name)
	}
	return strings.Join(changes, "; ")
}
