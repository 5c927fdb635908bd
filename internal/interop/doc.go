// Package interop has only tests, which run an agent's whole turn against MCP
// servers that are real processes: the examples, and the protocol's reference server.
// They also have the official Inspector call Prosa's own MCP server.
//
// They need node, npm, python3 and php, and so are behind the build tag interop,
// which scripts/test sets when it finds those programs. The first run installs
// the reference server and the Inspector from npm into the user's cache folder.
package interop
