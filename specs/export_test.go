package specs

// KnownLanguages is set from outside the package, since the languages import it.
var KnownLanguages Languages
