package models

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"
)

// What is counted where a provider reports no tokens. The round numbers make a price
// per million tokens a thousand times the price of a minute, or of a picture.
const (
	tokensPerMinute  = 1000
	tokensPerPicture = 1000
	// audioBytesPerSecond is that of a voice note at 16 kbit/s.
	audioBytesPerSecond = 2000
)

// Meter has spent told of what each embedding, transcription and picture uses. Unless
// refusal is nil, every call fails with its text instead, as a Quota. Call it before the client is used.
func (c *Client) Meter(refusal error, spent func(ctx context.Context, model string, used Usage)) {
	if c.spent = spent; refusal != nil {
		c.invalid = failure(Quota, refusal.Error())
	}
}

// count reports the tokens that the reply names, or else the estimate.
func (x *exchange) count(ctx context.Context, model string, estimate Usage) {
	if x.client.spent == nil {
		return
	}
	reported := gjson.GetBytes(x.reply, "usage")
	tokens := func(name, other string) int {
		return int(max(0, cmp.Or(reported.Get(name).Int(), reported.Get(other).Int())))
	}
	used := Usage{Input: tokens("input_tokens", "prompt_tokens"), Output: tokens("output_tokens", "completion_tokens")}
	x.client.spent(ctx, model, cmp.Or(used, audioUsage(reported.Get("seconds").Float()), estimate))
}

func audioUsage(seconds float64) Usage {
	return Usage{Input: int(max(0, seconds) * tokensPerMinute / 60)}
}

func textUsage(texts []string) (used Usage) {
	for _, text := range texts {
		used.Input += (len(text) + BytesPerToken - 1) / BytesPerToken
	}
	return used
}
