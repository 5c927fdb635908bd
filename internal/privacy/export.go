package privacy

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/media"
)

// Export is a zip that has yet to be written.
type Export struct {
	// Filename has an id and the date, and no name of anyone.
	Filename string

	service *Service
	scope   scope
	at      time.Time
}

// ExportContact prepares the export of all that is held about a contact.
func (s *Service) ExportContact(ctx context.Context, tenant id.Tenant, contact id.Contact) (*Export, error) {
	found, err := s.ids(ctx, tenant, `SELECT id FROM contacts WHERE tenant_id = $1 AND id = $2`, contact)
	return s.export("contact", scope{tenant, found}, found, err)
}

// ExportTenant prepares the export of a tenant's customers, settings and figures.
func (s *Service) ExportTenant(ctx context.Context, tenant id.Tenant) (*Export, error) {
	found, err := s.ids(ctx, tenant, `SELECT id FROM tenants WHERE id = $1 AND closed_at IS NULL`)
	return s.export("tenant", scope{tenant: tenant}, found, err)
}

func (s *Service) export(noun string, of scope, found []anyID, err error) (*Export, error) {
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, fault.NotFound(noun))
	}
	now := time.Now()
	return &Export{Filename: fmt.Sprintf("prosa-%s-%s-%s.zip", noun, found[0], now.Format(time.DateOnly)), service: s, scope: of, at: now}, nil
}

// Write streams the zip: a JSON array for each table, and the files. It holds no connection while w is
// slow, and so is no snapshot. If it fails, what it wrote lacks the directory that ends a zip.
func (e *Export) Write(ctx context.Context, w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, t := range tables {
		if t.key == "" || t.foundBy(e.scope) == nil {
			continue
		}
		if err := e.writeTable(ctx, archive, t); err != nil {
			return fmt.Errorf("export %s: %w", t.name, err)
		}
	}
	files := tables[slices.IndexFunc(tables, func(t table) bool { return t.name == "files" })]
	if err := e.service.eachRow(ctx, e.scope, files, func(row []byte) error { return e.writeFile(ctx, archive, row) }); err != nil {
		return err
	}
	// An erasure meanwhile would leave a zip that looks whole and is not.
	_, err := e.service.ExportTenant(ctx, e.scope.tenant)
	if err == nil && e.scope.contacts != nil {
		_, err = e.service.ExportContact(ctx, e.scope.tenant, id.Contact(e.scope.contacts[0]))
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

// writeTable puts each row on a line of its own.
func (e *Export) writeTable(ctx context.Context, archive *zip.Writer, t table) error {
	w, err := archive.CreateHeader(&zip.FileHeader{Name: t.name + ".json", Method: zip.Deflate, Modified: e.at})
	if err != nil {
		return err
	}
	before, end := "[\n", "[]\n"
	err = e.service.eachRow(ctx, e.scope, t, func(row []byte) error {
		_, err := fmt.Fprintf(w, "%s%s", before, row)
		before, end = ",\n", "\n]\n"
		return err
	})
	if err == nil {
		_, err = io.WriteString(w, end)
	}
	return err
}

// writeFile leaves out a file that was never stored, or has just been erased.
func (e *Export) writeFile(ctx context.Context, archive *zip.Writer, row []byte) error {
	var listed struct {
		ID id.File `json:"id"`
	}
	if err := json.Unmarshal(row, &listed); err != nil {
		return err
	}
	file, err := e.service.media.Get(ctx, e.scope.tenant, listed.ID)
	if fault.Is(err, fault.KindNotFound) || fault.Is(err, fault.KindConflict) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := e.service.media.Open(ctx, file)
	if err != nil {
		return fmt.Errorf("open the file %s: %w", listed.ID, err)
	}
	defer content.Close()
	w, err := archive.CreateHeader(&zip.FileHeader{Name: "files/" + listed.ID.String() + extension(file), Method: zip.Store, Modified: e.at})
	if err == nil {
		_, err = io.Copy(w, content)
	}
	if err != nil {
		return fmt.Errorf("export the file %s: %w", listed.ID, err)
	}
	return nil
}

var plainExtension = regexp.MustCompile(`^\.[a-z0-9]{1,5}$`)

// extension takes no more than that from a name and a type that the file's sender chose.
func extension(file media.File) string {
	_, subtype, _ := strings.Cut(media.Type(file.MIME), "/")
	for _, candidate := range []string{strings.ToLower(path.Ext(file.Name)), "." + subtype} {
		if plainExtension.MatchString(candidate) {
			return candidate
		}
	}
	return ""
}
