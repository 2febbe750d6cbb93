package run

// The margins of a transcript, which is plain text. Each line begins with one.
const (
	MarginHeading = "== "
	// MarginShown marks what a role was shown or told, and MarginNote what assay made of its work.
	MarginShown   = "> "
	MarginNote    = "!! "
	MarginThought = "~ "
	MarginSaid    = "| "
)

// IsTranscript reports whether a log is of a role's work, and not of a command.
func (l Log) IsTranscript() bool { return l.Role != "" }
