package mcpservers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const (
	maxAccounts        = 100 // of one server
	defaultAccountName = "default"
)

// Account is one identity at an OAuth server.
type Account struct {
	ID         id.Account `json:"id"`
	Name       string     `json:"name"`
	State      State      `json:"state" enum:"signed_in,needs_sign_in"`
	Problem    string     `json:"problem,omitzero" doc:"Why it needs a sign-in."`
	SignedInAt time.Time  `json:"signed_in_at,omitzero"`
	CreatedAt  time.Time  `json:"created_at"`
}

// AccountInput names an account.
type AccountInput struct {
	Name string `json:"name,omitzero" example:"Filial Centro" doc:"Unique within the server. A new account with none is named default."`
}

// DefaultAccount is the first account that is signed in, or else the first, or else zero.
func DefaultAccount(accounts []Account) id.Account {
	if len(accounts) == 0 {
		return id.Account{}
	}
	return accounts[max(0, slices.IndexFunc(accounts, func(a Account) bool { return a.State == SignedIn }))].ID
}

func (s *Server) account(account id.Account) (Account, error) {
	i := slices.IndexFunc(s.Accounts, func(a Account) bool { return a.ID == account })
	if i < 0 {
		return Account{}, fault.NotFound("account")
	}
	return s.Accounts[i], nil
}

const sqlSelectAccounts = `
SELECT id, name, CASE problem WHEN '' THEN 'signed_in' ELSE 'needs_sign_in' END, problem, signed_in_at, created_at
FROM mcp_accounts WHERE tenant_id = $1 AND server_id = $2 ORDER BY created_at, id`

func selectAccounts(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server) ([]Account, error) {
	rows, _ := tx.Query(ctx, sqlSelectAccounts, tenant, server)
	accounts, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (a Account, err error) {
		err = row.Scan(&a.ID, &a.Name, &a.State, &a.Problem, db.Time(&a.SignedInAt), &a.CreatedAt)
		return a, err
	})
	if err != nil {
		return nil, fmt.Errorf("query accounts: %w", err)
	}
	return accounts, nil
}

const (
	sqlInsertAccount = `
INSERT INTO mcp_accounts (tenant_id, server_id, id, name, problem) VALUES ($1, $2, $3, $4, 'nobody has signed in yet')`
	sqlRenameAccount = `UPDATE mcp_accounts SET name = $4 WHERE tenant_id = $1 AND server_id = $2 AND id = $3`
	sqlDeleteAccount = `DELETE FROM mcp_accounts WHERE tenant_id = $1 AND server_id = $2 AND id = $3`
)

// AddAccount adds an account and starts its sign-in. If that cannot start, nothing is added.
func (s *Store) AddAccount(ctx context.Context, tenant id.Tenant, server id.Server, in AccountInput) (SignIn, error) {
	account := id.New[id.Account]()
	err := s.change(ctx, tenant, server, func(tx pgx.Tx, found Server, r *record) error {
		switch {
		case r.Auth.Type != AuthOAuth:
			return fault.Conflict("only a server whose auth.type is oauth has accounts")
		case len(found.Accounts) >= maxAccounts:
			return fault.Conflict("a server can have at most %d accounts", maxAccounts)
		}
		return nameAccount(ctx, tx, sqlInsertAccount, r, account, cmp.Or(strings.TrimSpace(in.Name), defaultAccountName))
	})
	if err != nil {
		return SignIn{}, err
	}
	started, err := s.SignIn(ctx, tenant, server, account)
	if err != nil {
		return SignIn{}, errors.Join(err, s.RemoveAccount(context.WithoutCancel(ctx), tenant, server, account))
	}
	return started, nil
}

// RenameAccount changes an account's name.
func (s *Store) RenameAccount(ctx context.Context, tenant id.Tenant, server id.Server, account id.Account, in AccountInput) (renamed Account, err error) {
	err = s.change(ctx, tenant, server, func(tx pgx.Tx, found Server, r *record) error {
		if renamed, err = found.account(account); err != nil {
			return err
		}
		renamed.Name = strings.TrimSpace(in.Name)
		return nameAccount(ctx, tx, sqlRenameAccount, r, account, renamed.Name)
	})
	return renamed, err
}

// nameAccount runs sqlInsertAccount or sqlRenameAccount.
func nameAccount(ctx context.Context, tx pgx.Tx, sql string, r *record, account id.Account, name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	switch _, err := tx.Exec(ctx, sql, r.tenant, r.ID, account, name); {
	case db.Violates(err, "mcp_accounts_name"):
		return fault.Conflict("the server already has an account named %q; sign in to it again, or choose another name", name)
	case err != nil:
		return fmt.Errorf("write account: %w", err)
	}
	return nil
}

// RemoveAccount forgets an account and its tokens. Bindings that name it stop working.
func (s *Store) RemoveAccount(ctx context.Context, tenant id.Tenant, server id.Server, account id.Account) error {
	return s.change(ctx, tenant, server, func(tx pgx.Tx, found Server, _ *record) error {
		if _, err := found.account(account); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, sqlDeleteAccount, tenant, server, account); err != nil {
			return fmt.Errorf("delete account: %w", err)
		}
		return nil
	})
}
