// Package faults has only tests. They run two APIs and two workers as processes, break
// one thing after another from outside, and check that the promises of
// docs/architecture.md held. See docs/testing.md.
package faults
