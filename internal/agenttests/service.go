package agenttests

import (
	"github.com/prosahq/prosa/internal/simulator"
	"github.com/prosahq/prosa/internal/turns"
	"github.com/prosahq/prosa/internal/versions"
)

// Service records conversations as tests, and runs tests.
type Service struct {
	Store
	Simulator *simulator.Service
	Traces    *turns.Traces
	Versions  *versions.Store
}
