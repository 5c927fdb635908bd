package apptest

import (
	"maps"
	"net/http"
)

// Option changes the set-up of an App or a Tenant.
type Option func(*choices)

type choices struct {
	noWorker, superuser              bool
	environment                      map[string]string
	front                            func(*App) http.Handler
	tools                            []Tool
	provider, server, agent, channel JSON
}

func choose(options []Option) choices {
	chosen := choices{environment: map[string]string{}, tools: []Tool{Lookup, Charge, Book}, provider: JSON{}, server: JSON{}, agent: JSON{}, channel: JSON{}}
	for _, option := range options {
		option(&chosen)
	}
	return chosen
}

// NoWorker leaves it to the test to start workers.
func NoWorker() Option { return func(c *choices) { c.noWorker = true } }

// Behind runs no API or worker in the test's process. start is to [App.Spawn] them,
// and gives what answers at the App's URL.
func Behind(start func(*App) http.Handler) Option { return func(c *choices) { c.front = start } }

// Superuser connects the App to PostgreSQL as a superuser.
func Superuser() Option { return func(c *choices) { c.superuser = true } }

// Env sets one of the App's environment variables.
func Env(name, value string) Option { return func(c *choices) { c.environment[name] = value } }

// Tools are those that the server lists and the agent has, in place of Lookup, Charge and Book.
func Tools(tools ...Tool) Option { return func(c *choices) { c.tools = tools } }

// Provider sets fields of POST /model-providers, such as {"api": "responses"}.
func Provider(fields JSON) Option { return func(c *choices) { maps.Copy(c.provider, fields) } }

// Server sets fields of POST /mcp-servers.
func Server(fields JSON) Option { return func(c *choices) { maps.Copy(c.server, fields) } }

// Agent sets fields of POST /agents. Unless they say otherwise, it answers at once.
func Agent(fields JSON) Option { return func(c *choices) { maps.Copy(c.agent, fields) } }

// Channel sets fields of POST /channels.
func Channel(fields JSON) Option { return func(c *choices) { maps.Copy(c.channel, fields) } }

// with lays fields over defaults. A nil field removes the default.
func with(defaults, fields JSON) JSON {
	maps.Copy(defaults, fields)
	maps.DeleteFunc(defaults, func(_ string, value any) bool { return value == nil })
	return defaults
}
