package models

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

const maxAudioBytes = 25 << 20

// audioExtensions names the upload: providers tell the format by the file name alone.
var audioExtensions = map[string]string{
	"audio/ogg": "ogg", "audio/opus": "ogg",
	"audio/mpeg": "mp3", "audio/mp3": "mp3",
	"audio/mp4": "m4a", "audio/m4a": "m4a", "audio/x-m4a": "m4a", "video/mp4": "mp4",
	"audio/wav": "wav", "audio/wave": "wav", "audio/x-wav": "wav",
	"audio/webm": "webm", "video/webm": "webm",
	"audio/flac": "flac", "audio/x-flac": "flac",
}

// Transcribe turns a recording of up to 25 MB into text. language is a tag such
// as "pt-BR"; if it is empty the model guesses. Passing faults are retried for 20 seconds.
func (c *Client) Transcribe(ctx context.Context, model string, audio File, language string) (string, error) {
	extension, ok := audioExtensions[audio.mediaType()]
	switch {
	case !ok:
		return "", c.report(ctx, failure(BadRequest, fmt.Sprintf(
			"audio of type %q cannot be transcribed: use ogg, mp3, mp4, wav, webm or flac", audio.mediaType())), Usage{})
	case len(audio.Data) > maxAudioBytes:
		return "", c.report(ctx, failure(BadRequest, fmt.Sprintf(
			"the recording is larger than the limit of %d MB", maxAudioBytes>>20)), Usage{})
	}
	language, _, _ = strings.Cut(strings.ReplaceAll(strings.ToLower(language), "_", "-"), "-")

	var retries backoff
	for {
		var text string
		x := exchange{client: c}
		f := x.run(ctx, c.timeout, func(ctx context.Context) *fault {
			reply, err := x.api().CreateTranscription(ctx, openai.AudioRequest{
				Model: model, Reader: bytes.NewReader(audio.Data), FilePath: "audio." + extension, Language: language,
			})
			if text = strings.TrimSpace(reply.Text); err != nil || text == "" && x.holdsError() {
				return x.fault(err)
			}
			return nil
		})
		if f == nil {
			x.count(ctx, model, audioUsage(float64(len(audio.Data))/audioBytesPerSecond))
			return text, nil
		}
		if !retries.wait(ctx, f) {
			return "", c.report(ctx, f, Usage{})
		}
	}
}
