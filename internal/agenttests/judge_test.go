package agenttests

import "testing"

func TestWhatFitsAnExpectation(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		want, got string
		fits      bool
	}{
		{`{"a":{"b":1}}`, `{"a":{"b":1,"c":2},"d":3}`, true},
		{`{"a":1,"b":2}`, `{"a":1}`, false},
		{`{"a":"Pão  francês"}`, `{"a":"pao frances"}`, true},
		{`{"a":"pão"}`, `{"a":"pão francês"}`, false},
		{`{"a":55}`, `{"a":55.00}`, true},
		{`{"a":1042,"b":"true"}`, `{"a":"1042","b":true}`, true},
		{`{"a":"01310"}`, `{"a":"1310"}`, false},
		{`{"a":9007199254740993}`, `{"a":9007199254740992}`, false},
		{`{"a":0}`, `{"a":"none"}`, false},
		{`{"a":null}`, `{}`, true},
		{`{"a":""}`, `{}`, false},
		{`{"a":[{"id":1},2]}`, `{"a":[{"id":1,"n":3},2]}`, true},
		{`{"a":[1]}`, `{"a":[1,2]}`, false},
		{`{"a":{}}`, `{"a":"text"}`, false},
	} {
		if got := fits([]byte(c.want), []byte(c.got)); got != c.fits {
			t.Errorf("fits(%s, %s) is %t", c.want, c.got, got)
		}
	}
}
