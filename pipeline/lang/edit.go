package lang

import "io/fs"

// packager is a language whose files each name their package.
type packager interface {
	InPackage(text, name string) string
	PackageOfNew(tree fs.FS, file, text string) (string, error)
}

// scripting is a language with classes, and with statements at a file's top level.
type scripting interface {
	IsDemo(statement string) bool
	Accessor(method Decl, code string) string
	HasReceiver(code string) (has, needed bool)
}

// InPackage is the text of a file with that package's clause, where its language has them.
func InPackage(file, text, name string) string {
	if p, ok := as[packager](file); ok {
		return p.InPackage(text, name)
	}
	return text
}

// PackageOfNew is the package that a new file must join, or "" if its text may stand as it is.
func PackageOfNew(tree fs.FS, file, text string) (string, error) {
	if p, ok := as[packager](file); ok {
		return p.PackageOfNew(tree, file, text)
	}
	return "", nil
}

// IsDemo reports whether a statement only shows a file's code in use.
func IsDemo(file, statement string) bool {
	s, ok := as[scripting](file)
	return ok && s.IsDemo(statement)
}

// Accessor tells a setter or a deleter from the getter whose name it shares. It is "" for any other code.
func Accessor(file string, method Decl, code string) string {
	if s, ok := as[scripting](file); ok {
		return s.Accessor(method, code)
	}
	return ""
}

// HasReceiver reports whether code holds a function that can only be a method,
// and whether the language's methods all show themselves so.
func HasReceiver(file, code string) (has, needed bool) {
	if s, ok := as[scripting](file); ok {
		return s.HasReceiver(code)
	}
	return false, true
}

func as[Ability any](file string) (Ability, bool) {
	language, _ := Of(file)
	ability, ok := language.(Ability)
	return ability, ok
}
