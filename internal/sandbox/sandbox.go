// Package sandbox runs a whole Prosa on loopback, between a stand-in for
// WhatsApp and a sample shop. All that lies between them is the production code,
// and the sandbox drives it only through the public API and signed webhooks.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/keyring"
	"github.com/prosahq/prosa/internal/localpg"
	"github.com/prosahq/prosa/internal/sandbox/rules"
	"github.com/prosahq/prosa/internal/sandbox/shop"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

// Options configure a Sandbox.
type Options struct {
	// Dir keeps the secrets and the database between runs.
	Dir string
	// DatabaseURL, if set, replaces the embedded PostgreSQL.
	DatabaseURL string
	// Port is where the API listens. If it is zero or taken, any free port serves.
	Port int
	// Model answers the customer. Without an APIKey, the rule-based stand-in does.
	Model Model
}

// Sandbox is a running installation with one tenant.
type Sandbox struct {
	// URL is the API's origin, and APIKey the shop's key for it.
	URL, APIKey string
	// PanelURL signs its holder in to the shop, once. PhoneURL is the page where they play a customer.
	PanelURL, PhoneURL string
	// Model is the name of the model that answers.
	Model string

	api, operator                client
	tenantID, agentID, channelID string
	graph                        *whatsapptest.Server
	number                       whatsapptest.Number
	// failed is cancelled, with the cause, if the API or the worker stops.
	failed  context.Context
	fail    context.CancelCauseFunc
	closers []func() error
}

// Start brings everything up and sets the shop up, or updates what an earlier run
// left in the same directory. The context bounds only the start.
func Start(ctx context.Context, options Options) (*Sandbox, error) {
	s := &Sandbox{}
	s.failed, s.fail = context.WithCancelCause(context.WithoutCancel(ctx))
	if err := s.start(ctx, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close stops everything, the database last.
func (s *Sandbox) Close() error {
	var errs []error
	for _, stop := range slices.Backward(s.closers) {
		errs = append(errs, stop())
	}
	s.closers = nil
	return errors.Join(errs...)
}

func (s *Sandbox) start(ctx context.Context, options Options) error {
	config := app.Config{DatabaseURL: options.DatabaseURL}
	var err error
	if config.EgressAllow, err = options.Model.networks(ctx); err != nil {
		return err
	}
	if config.DatabaseURL == "" {
		postgres, err := localpg.Start(ctx, options.Dir)
		if err != nil {
			return err
		}
		config.DatabaseURL, s.closers = postgres.URL(), append(s.closers, postgres.Stop)
	}
	kept, err := loadState(options.Dir, options.DatabaseURL)
	if err != nil {
		return err
	}

	listener, err := s.listen(ctx, options.Port)
	if err != nil {
		return err
	}
	s.URL, s.graph = origin(listener), whatsapptest.New()
	if config.GraphURL, err = s.serve(ctx, func(string) http.Handler { return s.graph }); err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { s.graph.Close(); return nil })
	shopURL, err := s.serve(ctx, func(url string) http.Handler { return shop.Handler(url, kept.ShopToken) })
	if err != nil {
		return err
	}
	standIn := Model{Name: rules.Model}
	if standIn.BaseURL, err = s.serve(ctx, func(string) http.Handler { return rules.Handler() }); err != nil {
		return err
	}
	model := standIn
	if options.Model.APIKey != "" {
		model = options.Model.withDefaults()
	}

	config.SecretKey, config.OperatorToken = kept.SecretKey, kept.OperatorToken
	config.LostKeys = []string{keyring.AnyKey} // the demo starts afresh when its state is deleted
	config.PublicURL = s.URL
	prosa, err := app.Open(ctx, config)
	if errors.Is(err, keyring.ErrOtherKey) {
		return errors.New("another Prosa is running on the database, " + needsOwnDatabase)
	}
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { prosa.Close(); return nil })
	s.run(func(ctx context.Context) error { return prosa.Serve(ctx, listener) })
	if err := s.open(ctx, kept, shopURL+shop.MCPPath, model, standIn, prosa.Work); err != nil {
		return fmt.Errorf("set up the sample shop: %w", err)
	}
	s.APIKey, s.Model = kept.APIKey, model.Name
	if s.PanelURL, err = s.signInLink(ctx, owner); err != nil {
		return err
	}
	s.PhoneURL, err = s.servePhone(ctx)
	return err
}

// open sets the shop up and starts its worker. The sample inbox is always
// answered by the stand-in, so that it costs nothing and comes out the same.
func (s *Sandbox) open(ctx context.Context, kept *state, mcpURL string, model, standIn Model, work func(context.Context) error) error {
	if err := s.signIn(ctx, kept); err != nil {
		return err
	}
	first := model
	if !kept.Seeded {
		first = standIn
	}
	if err := s.setUp(ctx, kept, mcpURL, first); err != nil {
		return err
	}
	// Only now, or a turn that the last run left would call that run's ports.
	s.run(work)
	if kept.Seeded {
		return nil
	}
	kept.Seeded = true // beforehand, so that an interrupted run is not told twice
	if err := kept.save(); err != nil {
		return err
	}
	if err := s.seed(ctx); err != nil || first == model {
		return err
	}
	return s.setUp(ctx, kept, mcpURL, model)
}

// run keeps a role going until Close.
func (s *Sandbox) run(role func(context.Context) error) {
	ctx, stop := context.WithCancel(context.WithoutCancel(s.failed))
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.fail(role(ctx))
	}()
	s.closers = append(s.closers, func() error { stop(); <-done; return nil })
}

// listen takes a loopback port: the preferred one if it is free.
func (s *Sandbox) listen(ctx context.Context, preferred int) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(preferred))
	if err != nil && preferred != 0 {
		return s.listen(ctx, 0)
	} else if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, func() error { _ = listener.Close(); return nil }) // its server may have closed it
	return listener, nil
}

func origin(listener net.Listener) string { return "http://" + listener.Addr().String() }

// serve runs a stand-in until Close. Its handler is built once its URL is known.
func (s *Sandbox) serve(ctx context.Context, handler func(url string) http.Handler) (string, error) {
	listener, err := s.listen(ctx, 0)
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: handler(origin(listener)), ReadHeaderTimeout: 10 * time.Second}
	go func() { s.fail(server.Serve(listener)) }()
	s.closers = append(s.closers, server.Close)
	return origin(listener), nil
}
