package httpapi

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const maxBodyBytes = 1 << 20

// resource is a group of routes under one path, and a section of the reference.
type resource struct {
	api    *api
	access access
	path   string
	// noun names one object: "model provider".
	noun string
	tag  string
}

// resource opens a section of the reference: about is its introduction.
func (a *api) resource(level access, path, noun, title, about string) resource {
	spec := a.huma.OpenAPI()
	spec.Tags = append(spec.Tags, &huma.Tag{Name: title, Description: about})
	return resource{api: a, access: level, path: path, noun: noun, tag: title}
}

// route describes one call. Its path follows the resource's.
type route struct {
	method, path string
	// name is the operation's id, which generated clients use: "test-model-provider".
	name           string
	summary, about string
	// status defaults to 200, or to 204 for a handler that returns [nothing].
	status int
	// unaudited keeps out of the audit log a call that changes nothing, or is made all the time.
	unaudited bool
	// discloses puts in the audit log a GET that hands over personal data in bulk.
	discloses bool
	// maxBody defaults to maxBodyBytes.
	maxBody int64
}

// The usual inputs of a handler. For another, write a struct with huma's tags;
// huma skips an embedded type unless its name is exported, as db.Page's is.
type (
	nothing struct{}

	withID[ID any] struct {
		ID ID `path:"id"`
	}
	withIDAndPage[ID any] struct {
		ID ID `path:"id"`
		db.Page
	}
	withBody[Body any] struct {
		Body Body
	}
	withIDAndBody[ID, Body any] struct {
		ID   ID `path:"id"`
		Body Body
	}
)

// handle registers a route. The caller is admitted before the body is read, and
// handler gets the caller's tenant, which is zero for the operator. What it
// returns is the reply's body, and its error goes through [explain].
func handle[In, Out any](r resource, call route, handler func(context.Context, id.Tenant, *In) (Out, error)) {
	operation := r.operation(call)
	describeNullables(r.api.huma.OpenAPI().Components.Schemas, reflect.TypeFor[In]())
	run := func(ctx context.Context, in *In) (Out, error) {
		out, err := handler(agents.WithAuthor(ctx, callerOf(ctx).Name), callerOf(ctx).Tenant, in)
		if err == nil && r.audited(call) {
			err = r.record(ctx, call, in, out)
		}
		if err != nil {
			return out, explain(ctx, call.name, err)
		}
		return out, nil
	}
	if reflect.TypeFor[Out]() == reflect.TypeFor[nothing]() {
		huma.Register(r.api.huma, operation, func(ctx context.Context, in *In) (*nothing, error) {
			_, err := run(ctx, in)
			return nil, err
		})
		return
	}
	huma.Register(r.api.huma, operation, func(ctx context.Context, in *In) (*withBody[Out], error) {
		out, err := run(ctx, in)
		return &withBody[Out]{out}, err
	})
}

// operation describes a route to huma, and guards it. A route that [handle]
// cannot express, such as a stream, is registered with it too.
func (r resource) operation(call route) huma.Operation {
	operation := huma.Operation{
		Method: call.method, Path: prefix + r.path + call.path, OperationID: call.name,
		Summary: call.summary, Description: call.about, Tags: []string{r.tag}, DefaultStatus: call.status,
		MaxBodyBytes: cmp.Or(call.maxBody, maxBodyBytes),
		Middlewares:  huma.Middlewares{r.admit},
	}
	r.access.describe(&operation)
	r.api.guards[call.name] = func(caller accounts.Caller) error {
		return cmp.Or(r.access.check(caller, call.method), checkSuspension(caller, call.method, call.name))
	}
	return operation
}

func (r resource) admit(call huma.Context, next func(huma.Context)) {
	call.SetHeader("Cache-Control", "no-store")
	caller, err := r.api.authorize(call, r.access)
	if err == nil {
		_, reply := humachi.Unwrap(call)
		err = cmp.Or(r.api.allowances.spend(caller, reply), checkSuspension(caller, call.Method(), call.Operation().OperationID), r.checkIDs(call))
	}
	if err != nil {
		refusal := explain(call.Context(), call.Operation().OperationID, err)
		if refusal.Status == http.StatusUnauthorized {
			call.SetHeader("WWW-Authenticate", "Bearer")
		}
		_ = huma.WriteErr(r.api.huma, call, refusal.Status, refusal.Detail) // fails only if the caller has gone
		return
	}
	next(withExchange(call, caller))
}

// checkIDs treats a malformed {id} or {turn_id} like any other that names nothing.
func (r resource) checkIDs(call huma.Context) error {
	for _, parameter := range call.Operation().Parameters {
		noun, isID := strings.CutSuffix(parameter.Name, "_id")
		if parameter.Name == "id" {
			noun, isID = r.noun, true
		}
		if parameter.In != "path" || !isID {
			continue
		}
		if _, err := id.Parse[[16]byte](call.Param(parameter.Name)); err != nil {
			return fault.NotFound(noun)
		}
	}
	return nil
}

// orZero reads a body that may be left out.
func orZero[T any](body *T) (value T) {
	if body != nil {
		return *body
	}
	return value
}
