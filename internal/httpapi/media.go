package httpapi

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/media"
)

// uploadTimeout lets the largest file through a slow line.
const uploadTimeout = 10 * time.Minute

type upload struct {
	Filename string `query:"filename" maxLength:"240"`

	request *http.Request
}

// Resolve implements [huma.Resolver]. It keeps the body unread, to be streamed.
func (u *upload) Resolve(call huma.Context) []error {
	u.request, _ = humachi.Unwrap(call)
	_ = call.SetReadDeadline(time.Now().Add(uploadTimeout)) // or else the server's own holds
	return nil
}

func (a *api) registerMedia() {
	r := a.resource(forSenders, "", "file", "Media", "The files that customers sent, and those that you upload to send.")
	handleFile(r.with(forAttendants), route{path: "/messages/{id}/media", name: "get-message-media", summary: "Get message's file",
		about: "The file that came with a message, or the upload that it sent. Answers 409 while it is being downloaded. Takes `Range`."},
		a.messageFile)

	handle(r, route{method: http.MethodPost, path: "/uploads", name: "upload-file", summary: "Upload file", status: http.StatusCreated,
		about: "The body is the file itself, with its `Content-Type` and `Content-Length`. Put the answer's `kind` and `url` in a `media` element within seven days."},
		func(ctx context.Context, tenant id.Tenant, in *upload) (media.Upload, error) {
			file := media.File{MIME: in.request.Header.Get("Content-Type"), Name: in.Filename, Size: in.request.ContentLength}
			return a.Media.Upload(ctx, tenant, file, in.request.Body)
		})
	a.huma.OpenAPI().Paths[prefix+"/uploads"].Post.RequestBody = &huma.RequestBody{Required: true, Content: anyFile()}

	handleFile(r, route{path: "/uploads/{id}", name: "get-upload", summary: "Get uploaded file", about: "Works after its link has expired too. Takes `Range`."},
		a.Media.Uploaded)
	handle(r, route{method: http.MethodDelete, path: "/uploads/{id}", name: "delete-upload", summary: "Delete uploaded file"},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.File]) (nothing, error) {
			return nothing{}, a.Media.DeleteUpload(ctx, tenant, in.ID)
		})
}

func anyFile() map[string]*huma.MediaType {
	return map[string]*huma.MediaType{"*/*": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}}
}

// handleFile registers a GET that answers with a file.
func handleFile[ID any](r resource, call route, find func(context.Context, id.Tenant, ID) (media.File, error)) {
	call.method, call.status = http.MethodGet, http.StatusOK
	handle(r, call, func(ctx context.Context, tenant id.Tenant, in *withID[ID]) (func(huma.Context), error) {
		file, err := find(ctx, tenant, in.ID)
		if err != nil {
			return nil, err
		}
		content, err := r.api.Media.Open(ctx, file)
		return func(call huma.Context) {
			defer content.Close()
			request, w := humachi.Unwrap(call)
			file.Serve(w, request, content)
		}, err
	})
	r.api.huma.OpenAPI().Paths[prefix+r.path+call.path].Get.Responses["200"].Content = anyFile()
}

func (a *api) messageFile(ctx context.Context, tenant id.Tenant, message id.Message) (media.File, error) {
	found, err := a.Inbox.Message(ctx, tenant, message)
	if err != nil {
		return media.File{}, err
	}
	if sent := found.Element; sent != nil && sent.Type == elements.TypeMedia {
		return a.Media.UploadedAt(ctx, tenant, sent.URL)
	}
	return a.Media.Received(ctx, tenant, message)
}

// mountLinks serves uploads to whoever has their link, as Meta does.
func (a *api) mountLinks(router chi.Router) {
	link := func(w http.ResponseWriter, r *http.Request) {
		var content io.ReadSeekCloser
		file, err := a.Media.Linked(r.Context(), r.PathValue("token"))
		if err == nil {
			content, err = a.Media.Open(r.Context(), file)
		}
		if err != nil {
			writeProblem(w, explain(r.Context(), "get-link", err))
			return
		}
		defer content.Close()
		file.Serve(w, r, content)
	}
	router.Get(media.LinkPath+"{token}", link)
	router.Head(media.LinkPath+"{token}", link)
}
