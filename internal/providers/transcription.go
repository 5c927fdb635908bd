package providers

import (
	"context"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
)

// transcriptionOff is the transcription model that turns transcription off.
const transcriptionOff = "off"

// Transcriber gives a provider's client and the model that transcribes there. The client is nil if none does.
func (s *Store) Transcriber(ctx context.Context, tenant id.Tenant, provider id.Provider) (client *models.Client, model string, err error) {
	r, err := s.load(ctx, tenant, provider)
	if model = r.transcriber(); err != nil || model == transcriptionOff {
		return nil, "", err
	}
	client, err = s.Client(ctx, tenant, provider)
	return client, model, err
}

func (r record) transcriber() string {
	is := func(dialect models.Dialect, host string) bool {
		return r.dialect == dialect || r.dialect == "" && originOf(r.baseURL) == "https://"+host
	}
	switch {
	case r.transcription != "":
		return r.transcription
	case is(models.OpenAI, "api.openai.com"):
		return "gpt-4o-mini-transcribe"
	case is(models.Groq, "api.groq.com"):
		return "whisper-large-v3-turbo"
	case is(models.OpenRouter, "openrouter.ai"):
		return "openai/whisper-1"
	case is(models.Anthropic, "api.anthropic.com"), is(models.DeepSeek, "api.deepseek.com"), is(models.Gemini, "generativelanguage.googleapis.com"):
		return transcriptionOff
	}
	return "whisper-1"
}
