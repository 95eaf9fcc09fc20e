// Package cluster has no code of its own. Its tests and benchmarks run several real servers on a real
// PostgreSQL, on Linux; docs/cluster.md says what they show.
package cluster
