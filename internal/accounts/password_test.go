package accounts

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPasswordRules(t *testing.T) {
	t.Parallel()
	for password, allowed := range map[string]bool{
		"pão quente às seis": true, "Xk2#mq9!vz": true, "8302957146": true,
		"curta": false, "ééééééééé": false, "abababababab": false, "1234567890": false, "Senha@123456": false,
		"Password2027!": false, "qwertyuiop": false, "ana.souza@aurora.example": false, "Ana.Souza1990": false,
	} {
		if err := checkPassword("password", password, "ana.souza@aurora.example"); (err == nil) != allowed {
			t.Errorf("%q: %v", password, err)
		}
	}
}

func TestOnlyThePasswordMatchesItsHash(t *testing.T) {
	t.Parallel()
	hash, err := newPassword(t.Context(), "password", "p\u00e3o quente cedo", "ana@aurora.example")
	if err != nil || !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Fatal(hash, err)
	}
	for _, c := range []struct {
		password, stored string
		want             bool
	}{{"pa\u0303o quente cedo", hash, true}, {"pao quente cedo", hash, false}, {"", "", false}} {
		if got, err := matches(t.Context(), c.password, c.stored); got != c.want || err != nil {
			t.Errorf("%q: got %v, %v", c.password, got, err)
		}
	}
}

func TestAnAddressIsOneMailbox(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom([]string{"", "", "", "a", "B", ".", "+", "@", " ", "\r\n", "<", ">", ",", `"`, "(", ")", "\x00", "\u212a"})
	rapid.Check(t, func(t *rapid.T) {
		text := piece.Draw(t, "start") + "ana" + piece.Draw(t, "middle") + "@aurora.example" + piece.Draw(t, "end")
		email, err := ParseEmail("email", text)
		if err == nil && (strings.ContainsAny(email, " \r\n<>,\"()\x00Bk") || strings.Count(email, "@") != 1) {
			t.Fatalf("%q became %q", text, email)
		}
	})
}

func TestMailSettingsAreNamedAndNeverQuoted(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"http://a:secret@mail.example", "a@prosa.example", "PROSA_SMTP_URL"},
		{"smtp://a:secret@mail.example:99999", "a@prosa.example", "PROSA_SMTP_URL"},
		{"smtp://a:secret@mail.example", "", "PROSA_MAIL_FROM"},
	} {
		if _, err := NewMailer(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%v: %v", c, err)
		}
	}
}
