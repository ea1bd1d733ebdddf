// Package rollback holds the tests that play a whole game across all packages, and check that
// snapshots and saved games go on exactly as a game does that never used them.
package rollback
