// Package docs holds the documents that the API serves.
package docs

import _ "embed"

// ResultKeysSchema is the JSON Schema of the keys that Prosa reads in a tool's result.
//
//go:embed result-keys.schema.json
var ResultKeysSchema []byte
