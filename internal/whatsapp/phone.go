package whatsapp

import "github.com/prosahq/prosa/internal/plain"

// PhoneForms returns, as digits, every form under which an international phone
// number may appear, the canonical one first. WhatsApp may drop the ninth digit
// of a Brazilian mobile, and adds a 1 after Mexico's code and a 9 after
// Argentina's. It returns nil when phone has no digits.
func PhoneForms(phone string) []string {
	d := plain.Digits(phone)
	switch {
	case d == "":
		return nil
	// Brazilian landlines start with 2 to 5 and never gain the ninth digit.
	case len(d) == 12 && d[:2] == "55" && d[4] >= '6':
		return []string{d[:4] + "9" + d[4:], d}
	case len(d) == 13 && d[:2] == "55" && d[4] == '9' && d[5] >= '6':
		return []string{d, d[:4] + d[5:]}
	case len(d) == 12 && d[:2] == "52":
		return []string{d, "521" + d[2:]}
	case len(d) == 13 && d[:3] == "521":
		return []string{"52" + d[3:], d}
	case len(d) == 12 && d[:2] == "54":
		return []string{"549" + d[2:], d}
	case len(d) == 13 && d[:3] == "549":
		return []string{d, "54" + d[3:]}
	}
	return []string{d}
}

// CanonicalPhone returns the one key shared by all of a phone's forms. It is for
// matching: reply to the phone as WhatsApp gave it.
func CanonicalPhone(phone string) string {
	if forms := PhoneForms(phone); forms != nil {
		return forms[0]
	}
	return ""
}
