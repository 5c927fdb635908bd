package models

import (
	"context"
	"encoding/base64"
	"net/http"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

// DrawTimeout is how long an image model is given. It fits in a turn's default time.
const DrawTimeout = 90 * time.Second

// Draw has an image model make one square picture. Each request may be charged, so none is repeated.
func (c *Client) Draw(ctx context.Context, model, prompt string) (File, error) {
	request := openai.ImageRequest{Model: model, Prompt: prompt, N: 1, ResponseFormat: openai.CreateImageResponseFormatB64JSON}
	// These always answer in base64 and refuse to be told so. Left to choose, they may pick the dearest quality.
	if strings.Contains(model, "gpt-image") {
		request.ResponseFormat, request.OutputFormat = "", openai.CreateImageOutputFormatJPEG
		request.Quality, request.Size = openai.CreateImageQualityMedium, openai.CreateImageSize1024x1024
	}
	var picture []byte
	x := exchange{client: c}
	f := x.run(ctx, DrawTimeout, func(ctx context.Context) *fault {
		reply, err := x.api().CreateImage(ctx, request)
		if err != nil || len(reply.Data) == 0 {
			return x.fault(err)
		}
		if picture, err = base64.StdEncoding.DecodeString(reply.Data[0].B64JSON); err != nil || len(picture) == 0 {
			return failure(BadRequest, "the model provider's reply holds no image in base64")
		}
		return nil
	})
	if f != nil {
		return File{}, c.report(ctx, f, Usage{})
	}
	x.count(ctx, model, Usage{Output: tokensPerPicture})
	return File{MIME: http.DetectContentType(picture), Data: picture}, nil
}
