package reports

import (
	"testing"
	"time"
)

func TestTextIsNeverAFormula(t *testing.T) {
	t.Parallel()
	for cell, want := range map[string]string{
		"Pão - 2 por 1":      "Pão - 2 por 1",
		"2027-01-02":         "2027-01-02",
		"=1+1":               "'=1+1",
		" \t@home":           " \t'@home",
		"-50% hoje":          "'-50% hoje",
		"bolo,\"=1;+2\n＝3":   "bolo,\"'=1;'+2\n'＝3",
		"120210000000000001": "'120210000000000001",
	} {
		if got := text(cell); got != want {
			t.Errorf("%q is written as %q, want %q", cell, got, want)
		}
	}
}

func TestADayWithoutMidnightBeginsWhenTheClocksChange(t *testing.T) {
	t.Parallel()
	zone, _ := time.LoadLocation("America/Sao_Paulo")
	_, bounds, err := Query{From: "2018-11-04", To: "2018-11-04"}.days(zone)
	if err != nil || bounds[0].Format(time.DateTime) != "2018-11-04 01:00:00" || bounds[1].Sub(bounds[0]) != 23*time.Hour {
		t.Errorf("got %v and %v", bounds, err)
	}
}
