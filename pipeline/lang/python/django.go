package python

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/spell"
	"assay/pipeline/lang/toolchain"
)

var settingsModule = regexp.MustCompile(`(?:--settings[= ]|DJANGO_SETTINGS_MODULE\s*[=:]\s*)["']?([\w.]+)`)

// djangoRunner is the command that starts a site's or an app's tests, and the folder that they are found from.
// It is empty for any other project, and for one that tests Django with pytest.
func djangoRunner(s toolchain.Survey) (runner, dir string) {
	settings := buildSettings(s) + requirements(s) + readAll(s.Tree, "tox.ini", "pytest.ini", "Pipfile")
	if strings.Contains(settings, "pytest-django") || strings.Contains(readAll(s.Tree, "conftest.py", "tests/conftest.py"), "django") ||
		strings.Contains(settings, "pytest") && strings.Contains(settings, "DJANGO_SETTINGS_MODULE") {
		return "", ""
	}
	startsDjango := func(file string) bool { return strings.Contains(toolchain.ReadText(s.Tree, file), "django") }
	module := ""
	if match := settingsModule.FindStringSubmatch(readAll(s.Tree, "tox.ini", "Makefile")); match != nil {
		module = match[1]
	} else if files := matching(s.Tree, "tests/settings.py", "tests/test_settings.py", "test_settings.py"); len(files) > 0 && strings.Contains(toolchain.ReadText(s.Tree, files[0]), "\nINSTALLED_APPS") {
		module = strings.ReplaceAll(strings.TrimSuffix(files[0], ".py"), "/", ".")
	}
	switch {
	case startsDjango("manage.py"):
		return "python3 manage.py test --noinput", "."
	case startsDjango("runtests.py"):
		return "python3 runtests.py", "."
	case module != "":
		return "python3 -m django test --noinput --settings=" + module, "."
	}
	for _, file := range matching(s.Tree, "*/manage.py") {
		if dir = path.Dir(file); startsDjango(file) && !slices.ContainsFunc(s.Tests, func(test string) bool { return !strings.HasPrefix(test, dir+"/") }) {
			return "python3 " + cmdline.Quote(file) + " test --noinput", dir
		}
	}
	return "", ""
}

// startsDjangoTests reports whether words begin with one of Django's programs and its test command.
func startsDjangoTests(words []string) bool {
	return len(words) > 1 && words[1] == "test" && spell.OneOf(path.Base(words[0]), "manage.py", "django", "django-admin")
}
