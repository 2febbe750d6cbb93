package syntax

import "io/fs"

// Written is a function as a model wrote it. Exists is true when the file declared it before.
type Written struct {
	File, Name, Signature, Code string
	Exists                      bool
}

// NoCoach helps a model with nothing.
type NoCoach struct{}

func (NoCoach) Leads(_, _, _ string) []string      { return []string{""} }
func (NoCoach) Scene(_, _ string) string           { return "" }
func (NoCoach) Complete(_ fs.FS, w Written) string { return w.Code }

// Coach is what a language may offer a model under 1B. Left alone, such a model gives the same
// wrong one-liner again and again, often in another language; its first few tokens decide the rest.
type Coach interface {
	// Leads are ways to begin the body of a function, one for each candidate in turn.
	Leads(opening, name, firstParameter string) []string
	// Scene is code to show above the function, which is no part of the answer.
	Scene(name, gist string) string
	// Complete adds what such a model always leaves out.
	Complete(tree fs.FS, w Written) string
}
