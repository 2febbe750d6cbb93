// Package rules is the validator: named rules that read a change and report
// what it adds that is wrong. It runs nothing, writes nothing and asks no model.
package rules

import (
	"io/fs"

	"assay/specs"
)

// Change is what the rules judge. Base, Contract and Plan may be nil; with no
// Base every changed file counts as new, and nothing is called tampering.
type Change struct {
	Base, Head fs.FS
	// Paths lists every file of Head. It may leave out those that Changed adds.
	Paths    []string
	Changed  []Path
	Contract *specs.Contract
	Plan     *specs.Plan
	// Released lists the tests that may change, by name, by file or as file::name.
	Released []string
	// Partial is set while steps of the plan are still to come, so that what the
	// spec or plan names is not yet missed.
	Partial bool
}

// Path is one changed file. From is set on a rename.
type Path struct {
	Name, From     string
	Added, Deleted bool
}
