package lang

import (
	"assay/pipeline/lang/syntax"
)

// Written is a function as a model wrote it.
type Written = syntax.Written

// coached is a language that has something to offer a model under 1B.
type coached interface{ Coach() syntax.Coach }

// CoachOf leaves the model alone in a language that offers nothing.
func CoachOf(file string) syntax.Coach {
	if language, ok := as[coached](file); ok {
		return language.Coach()
	}
	return syntax.NoCoach{}
}
