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
