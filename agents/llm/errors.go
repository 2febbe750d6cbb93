package llm

import (
	"errors"
	"fmt"
)

// The kinds of error that callers tell apart with errors.Is.
var (
	ErrUnreachable  = errors.New("the model server cannot be reached")
	ErrUnknownModel = errors.New("the server has no such chat model")
	ErrOverflow     = errors.New("the prompt does not fit the model's window")
	// ErrCut is a reply that stopped half way. Asking again may succeed.
	ErrCut = errors.New("the reply was cut short")
	// ErrTools is a server that refused the tools, or could not read the model's call of one.
	ErrTools = errors.New("tools do not work with this model")
	// ErrStalled is a wait that passed one of the Limits.
	ErrStalled = errors.New("the model server went silent")
	ErrRemote  = errors.New("the model is not local")
	// errRefused is any other error that a server answered with.
	errRefused = errors.New("the model server refused the request")
)

// failure has a kind and a whole message. It wraps no cause, since a cause can
// quote a key.
type failure struct {
	kind    error
	message string
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.kind }

func fail(kind error, format string, args ...any) error {
	return &failure{kind: kind, message: fmt.Sprintf(format, args...)}
}
