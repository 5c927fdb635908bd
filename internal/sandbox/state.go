package sandbox

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/prosahq/prosa/internal/secrets"
)

// state is what must outlive a run for the next one to read the same database.
type state struct {
	SecretKey     string `json:"secret_key"`
	OperatorToken string `json:"operator_token"`
	// APIKey and NumberID are empty until the tenant exists.
	NumberID    string `json:"phone_number_id"`
	APIKey      string `json:"api_key"`
	ShopToken   string `json:"shop_token"`
	AccessToken string `json:"access_token"`
	AppSecret   string `json:"app_secret"`
	// Seeded is true once the tenant has been given its sample inbox.
	Seeded bool `json:"seeded"`

	path string
}

// loadState reads or generates the state of a database: the embedded one if databaseURL is empty.
func loadState(dir, databaseURL string) (*state, error) {
	s := &state{path: filepath.Join(dir, "demo.json")}
	if databaseURL != "" {
		s.path = filepath.Join(dir, fmt.Sprintf("demo-%.6x.json", secrets.Hash(databaseURL)))
	}
	content, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		key := make([]byte, 32)
		rand.Read(key)
		s.SecretKey = base64.StdEncoding.EncodeToString(key)
		s.OperatorToken, s.ShopToken, s.AccessToken, s.AppSecret = rand.Text(), rand.Text(), rand.Text(), rand.Text()
		return s, s.save()
	}
	if err == nil && json.Unmarshal(content, s) != nil {
		err = fmt.Errorf("%s is damaged; delete it to start the demo afresh", s.path)
	}
	return s, err
}

func (s *state) save() error {
	content, _ := json.MarshalIndent(s, "", "  ") // strings always encode
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(s.path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(s.path+".new", s.path)
}
