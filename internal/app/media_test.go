package app_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

const (
	voiceType = "audio/ogg; codecs=opus"
	pngStart  = "\x89PNG\r\n\x1a\n"
)

var heard = apptest.Reply{Raw: `{"text":"two loaves, please"}`}

// fileMessage is a message whose file Meta holds.
func fileMessage(app *apptest.App, kind, mime, data string) object {
	return app.Customer.Message(kind, object{"id": app.WhatsApp.Graph.AddMedia(mime, []byte(data)), "mime_type": mime, "voice": kind == "audio"})
}

func waitFiles(app *apptest.App, n int) {
	app.Until("the files are fetched", func() bool { return app.Count("files WHERE NOT pending") == n })
}

func mediaURL(app *apptest.App, index int) string {
	return app.URL + "/api/v1/messages/" + app.Customer.Messages().Get(fmt.Sprint(index, ".id")).Str + "/media"
}

type transfer struct {
	status int
	header http.Header
	body   string
}

// transferFile is a POST if there is a body. headers are names and values.
func transferFile(t *testing.T, url, key, body string, headers ...string) transfer {
	t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+key)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return transfer{response.StatusCode, response.Header, string(content)}
}

func TestVoiceNoteIsTranscribedOnceBeforeTheTurn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	transcription := app.Model.Hold()
	note := fileMessage(app, "audio", voiceType, "OggS speech")
	app.Customer.Sends(note)
	transcription.WaitStarted()
	app.Customer.Sends(note, app.Customer.Text("and milk"))
	transcription.Answer(heard)
	app.Drain()
	requests := app.Model.Requests()
	for _, later := range requests[1:] {
		wantIn(t, later.String(), "two loaves") // which a second transcription would not hold
	}
	wantEqual(t, "asked", requests[len(requests)-1].Texts(models.User), []string{"[Sent a voice note, transcribed below]\ntwo loaves, please", "and milk"})
	app.WhatsApp.WantSent("Re: and milk")
	wantJSON(t, app.Customer.Messages(), "0.content.transcript", `"two loaves, please"`)
}

func TestVoiceNoteIsTranscribedForAPerson(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("hello")
	app.Customer.SetStatus("human")
	app.Model.Next(heard)
	app.Customer.Sends(fileMessage(app, "audio", voiceType, "OggS speech"))
	waitFiles(app, 1)
	wantJSON(t, app.Customer.Messages(), "2.content.transcript", `"two loaves, please"`)
	app.WhatsApp.WantSent("Re: hello")
}

func TestTurnTakesOverAKilledWorkersTranscription(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	doomed, transcription := app.StartProcess(), app.Model.Hold()
	app.Customer.Sends(fileMessage(app, "audio", voiceType, "OggS speech"))
	transcription.WaitStarted()
	doomed.Kill()
	app.Model.Next(heard)
	app.StartWorker()
	app.Drain()
	wantIn(t, app.WhatsApp.Want(1)[0].Text, "two loaves, please")
}

func TestCustomerIsAnsweredWhenMediaFails(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(apptest.Fails(http.StatusBadRequest, "no such model"))
	app.Customer.Sends(fileMessage(app, "audio", voiceType, "OggS speech"), app.Customer.Message("image", object{"id": "404404", "mime_type": "image/png"}))
	app.Drain()
	wantIn(t, app.Model.Want(2)[1].String(), "could not be transcribed", "cannot hear it", "not shown to you")
	app.WhatsApp.Want(1)
	wantEqual(t, "the audio", transferFile(t, mediaURL(app, 0), app.Key, "").body, "OggS speech")
	wantIn(t, transferFile(t, mediaURL(app, 1), app.Key, "").body, "404", "could not be downloaded")
}

func TestTranscriptionModelFollowsTheProviderAndCanBeOff(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Provider(object{"dialect": "groq"}))
	path := "/model-providers/" + app.ProviderID
	wantJSON(t, app.Get(path), "transcription_model", `"whisper-large-v3-turbo"`)
	app.Patch(path, object{"transcription_model": "off"})
	app.Customer.Sends(fileMessage(app, "audio", voiceType, "OggS speech"))
	app.Drain()
	wantIn(t, app.Model.Want(1)[0].String(), "cannot hear it")
}

func TestDownloadIsTriedAgainOnAChannelWithNoAgent(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	app.WhatsApp.SetToken(app.Tenant, "another-token")
	large := strings.Repeat("0123456789", 700_000)
	app.Customer.Sends(fileMessage(app, "video", "video/mp4", large))
	app.Until("a try has failed", func() bool { return app.Count("river_job WHERE kind = 'fetch_media' AND errors IS NOT NULL") == 1 })
	wantEqual(t, "too early", transferFile(t, mediaURL(app, 0), app.Key, "").status, http.StatusConflict)
	app.WhatsApp.SetToken(app.Tenant, "the-access-token")
	waitFiles(app, 1)
	wantEqual(t, "whole", transferFile(t, mediaURL(app, 0), app.Key, "").body == large, true)
	part := transferFile(t, mediaURL(app, 0), app.Key, "", "Range", "bytes=524285-524290")
	wantEqual(t, "range", []any{part.status, part.body}, []any{http.StatusPartialContent, "567890"})
}

func TestImagesAndPDFsGoToTheModelAndNotToTheTrace(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	encoded := func(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }
	app.Customer.Sends(fileMessage(app, "image", "image/png", "the first"), fileMessage(app, "document", "application/pdf", "the receipt"),
		fileMessage(app, "sticker", "image/webp", "a sticker"), fileMessage(app, "video", "video/mp4", "a video"),
		fileMessage(app, "image", "image/jpeg", "the second"), fileMessage(app, "image", "image/jpeg", "the third"))
	app.Drain()
	request, trace := app.Model.Want(1)[0].Body.Raw, app.Customer.Trace()
	wantIn(t, request, "data:image/png;base64,"+encoded("the first"), "data:application/pdf;base64,"+encoded("the receipt"), "Sent a sticker", "Sent a video")
	wantNotIn(t, request, encoded("a sticker"), encoded("a video"))
	wantJSON(t, trace, "prompt.messages.#.files|@flatten", `[{"mime":"image/png"},{"mime":"application/pdf"},{"mime":"image/jpeg"},{"mime":"image/jpeg"}]`)

	tooLong := apptest.Fails(http.StatusBadRequest, "The prompt is too long.")
	app.Model.Next(tooLong, tooLong) // the PDF goes first, and then the images
	app.Customer.Asks("is it right?")
	requests := app.Model.Want(4)
	wantIn(t, requests[1].Body.Raw, encoded("the receipt"), encoded("the third"))
	wantNotIn(t, requests[1].Body.Raw, encoded("the first"))
	wantNotIn(t, requests[3].Body.Raw, "base64")
}

func TestFileIsServedOnlyToItsTenantAndNeverAsScript(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	page := fileMessage(app, "document", "image/svg+xml", "<svg onload='alert(1)'/>")
	page["document"].(object)["filename"] = "../orçamento\"\r\nX: y.svg"
	app.Customer.Sends(page, fileMessage(app, "audio", voiceType, "OggS speech"))
	waitFiles(app, 2)

	header := transferFile(t, mediaURL(app, 0), app.Key, "").header
	wantEqual(t, "type", header.Get("Content-Type"), "application/octet-stream")
	wantEqual(t, "disposition", header.Get("Content-Disposition"), "attachment; filename*=utf-8''.._or%C3%A7amento%22__X%3A%20y.svg")
	wantIn(t, fmt.Sprint(header), "nosniff", "sandbox")
	wantIn(t, fmt.Sprint(transferFile(t, mediaURL(app, 1), app.Key, "").header), "[inline]", "[audio/ogg]")
	wantEqual(t, "a stranger", transferFile(t, mediaURL(app, 0), app.NewTenant().Key, "").status, http.StatusNotFound)
	wantEqual(t, "nobody", transferFile(t, mediaURL(app, 0), "", "").status, http.StatusUnauthorized)
}

func TestErasingErasesTheFile(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	revoke := func(message object) object {
		return app.Customer.Message("revoke", object{"original_message_id": message["id"]})
	}
	photo, atOnce := fileMessage(app, "image", "image/png", "one"), fileMessage(app, "image", "image/png", "two")
	app.Customer.Sends(photo, atOnce, revoke(atOnce), fileMessage(app, "image", "image/png", "three"))
	waitFiles(app, 2)
	app.Customer.Sends(revoke(photo))
	wantEqual(t, "deleted", transferFile(t, mediaURL(app, 0), app.Key, "").status, http.StatusNotFound)
	wantEqual(t, "chunks", app.Count("file_chunks"), 1)

	app.Exec("UPDATE files SET object = 'as-if-in-a-bucket'")
	app.Delete(app.Customer.Path())
	wantEqual(t, "files, chunks and objects to remove", []int{app.Count("files"), app.Count("file_chunks"), app.Count("erased_objects")}, []int{0, 0, 1})

	app.Customer.Sends(fileMessage(app, "image", "image/png", "four"))
	waitFiles(app, 1)
	app.Exec("UPDATE files SET object = 'as-if-in-a-bucket'")
	app.Operator.Delete("/tenants/" + app.ID)
	wantEqual(t, "after the tenant", []int{app.Count("files"), app.Count("file_chunks"), app.Count("erased_objects")}, []int{0, 0, 2})
}

func TestUploadIsSentByItsLinkAndOutlivesIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("the menu?")
	menu, uploads := pngStart+string(bytes.Repeat([]byte{7}, 2<<20)), app.URL+"/api/v1/uploads"
	upload := gjson.Parse(transferFile(t, uploads+"?filename=menu.png", app.Key, menu, "Content-Type", "image/png").body)
	wantJSON(t, upload, "[kind,filename,size]", `["image","menu.png",2097160]`)
	link, own := upload.Get("url").Str, uploads+"/"+upload.Get("id").Str
	app.Post("/messages", object{"conversation_id": app.Customer.Conversation().Get("id").Str, "element": object{"type": "media", "kind": "image", "url": link}})
	app.Drain()
	wantEqual(t, "link", app.WhatsApp.Want(2)[1].Body.Get("image.link").Str, link)
	wantEqual(t, "public", transferFile(t, link, "", "").body == menu, true)
	wantEqual(t, "another link", transferFile(t, link+"0", "", "").status, http.StatusNotFound)
	wantEqual(t, "a stranger", transferFile(t, own, app.NewTenant().Key, "").status, http.StatusNotFound)

	app.Exec("UPDATE files SET created_at = now() - interval '8 days'")
	wantEqual(t, "expired", transferFile(t, link, "", "").status, http.StatusNotFound)
	for _, url := range []string{own, mediaURL(app, 2)} {
		wantEqual(t, url, transferFile(t, url, app.Key, "").body == menu, true)
	}
	app.Delete("/uploads/" + upload.Get("id").Str)

	wantIn(t, transferFile(t, uploads, app.Key, "GIF89a", "Content-Type", "image/gif").body, "422", "WhatsApp does not send")
	wantIn(t, transferFile(t, uploads, app.Key, "GIF89a", "Content-Type", "image/png").body, "422", "looks like image/gif")
	wantEqual(t, "kept", app.Count("files"), 0)
}
