package media_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/media"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTenant(t *testing.T) (*db.DB, id.Tenant) {
	t.Helper()
	database, err := db.Open(t.Context(), dbtest.URL(t))
	check(t, err)
	t.Cleanup(database.Close)
	tenant := id.New[id.Tenant]()
	_, err = database.AcrossTenants().Exec(t.Context(), `INSERT INTO tenants (id, name) VALUES ($1, 'Aurora')`, tenant)
	check(t, err)
	return database, tenant
}

// openBucket gives the bucket that PROSA_TEST_S3_URL names, or else a stand-in.
func openBucket(t *testing.T) *media.Bucket {
	t.Helper()
	settings := media.S3{URL: os.Getenv("PROSA_TEST_S3_URL"), AccessKey: os.Getenv("PROSA_TEST_S3_ACCESS_KEY"), SecretKey: os.Getenv("PROSA_TEST_S3_SECRET_KEY")}
	if settings.URL == "" {
		var objects sync.Map
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			stored, _ := objects.Load(r.URL.Path)
			switch data, found := stored.([]byte); {
			case r.Method == http.MethodPut:
				data, _ = io.ReadAll(r.Body)
				objects.Store(r.URL.Path, data)
			case r.Method == http.MethodDelete:
				objects.Delete(r.URL.Path)
				w.WriteHeader(http.StatusNoContent)
			case found:
				http.ServeContent(w, r, "", time.Now(), bytes.NewReader(data))
			default:
				w.WriteHeader(http.StatusNotFound)
			}
		}))
		t.Cleanup(server.Close)
		settings = media.S3{URL: server.URL + "/files", Region: "sa-east-1", AccessKey: "key", SecretKey: "secret"}
	}
	bucket, err := media.NewBucket(settings)
	check(t, err)
	return bucket
}

func TestFilesAreReadAndErasedWhereverTheyWerePut(t *testing.T) {
	t.Parallel()
	database, tenant := openTenant(t)
	before, after := media.NewStore(database, nil, ""), media.NewStore(database, openBucket(t), "")
	data := make([]byte, 1<<20+17)
	rand.Read(data)
	var files []media.File
	for _, store := range []*media.Store{before, after} {
		upload, err := store.Upload(t.Context(), tenant, media.File{MIME: "video/mp4", Size: int64(len(data))}, bytes.NewReader(data))
		check(t, err)
		file, err := after.Uploaded(t.Context(), tenant, upload.ID)
		check(t, err)
		whole, err := after.Read(t.Context(), file)
		check(t, err)

		content, err := after.Open(t.Context(), file)
		check(t, err)
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Header.Set("Range", "bytes=500000-")
		file.Serve(reply, request, content)
		check(t, content.Close())
		if !bytes.Equal(whole, data) || !bytes.Equal(reply.Body.Bytes(), data[500000:]) {
			t.Errorf("file %d came back changed", len(files))
		}
		files = append(files, file)
	}
	if _, err := before.Read(t.Context(), files[1]); err == nil || !strings.Contains(err.Error(), "PROSA_S3_URL") {
		t.Errorf("reading an object with no bucket gave %v", err)
	}

	_, err := database.AcrossTenants().Exec(t.Context(), `DELETE FROM tenants`)
	check(t, err)
	check(t, after.Sweep(t.Context()))
	for i, file := range files {
		if _, err := after.Read(t.Context(), file); err == nil {
			t.Errorf("file %d outlived its tenant", i)
		}
	}
}

func TestUploadsThatWhatsAppWouldRefuseAreRefused(t *testing.T) {
	t.Parallel()
	database, tenant := openTenant(t)
	store := media.NewStore(database, nil, "")
	for want, file := range map[string]media.File{
		"does not send":                {MIME: "text/html", Size: 4},
		"must be given":                {MIME: "text/plain", Size: -1},
		"this image is 5242880":        {MIME: "image/jpeg", Size: 5<<20 + 1},
		"this document is 104857600":   {MIME: "application/pdf", Size: 100<<20 + 1},
		"looks like text/plain":        {MIME: "image/png", Size: 4},
		"the body ended before its 10": {MIME: "text/plain; charset=utf-8", Size: 10},
	} {
		if _, err := store.Upload(t.Context(), tenant, file, strings.NewReader("text")); !fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadBucketSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for _, url := range []string{"s3.example/files", "https://s3.example", "https://s3.example/a/b", "https://key:hidden@s3.example/files", "https://s3.example/files"} {
		if _, err := media.NewBucket(media.S3{URL: url}); err == nil || !strings.Contains(err.Error(), "PROSA_S3_URL") || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}
