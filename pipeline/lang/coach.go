package lang

import (
	"io/fs"

	"assay/pipeline/lang/syntax"
)

// Written is a function as a model wrote it.
type Written = syntax.Written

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

// CoachOf leaves the model alone in a language that offers nothing.
func CoachOf(file string) Coach {
	language, _ := Of(file)
	if coach, ok := language.(Coach); ok {
		return coach
	}
	return syntax.NoCoach{}
}
