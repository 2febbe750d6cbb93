package rules

import (
	"path"
	"strings"

	"assay/pipeline/lang"
	"assay/pipeline/lang/signs"
)

var (
	issuedKey = signs.New(`\b(AKIA[0-9A-Z]{16}|gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{60,}|glpat-[\w-]{20,}|xox[baprs]-\d+-[\w-]{20,}|[sr]k_live_[A-Za-z0-9]{20,}|sk-(ant|proj)-[\w-]{32,}|AIza[\w-]{35}|npm_[A-Za-z0-9]{36})\b`,
		"akia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "k_live_", "sk-", "aiza", "npm_")
	keyHeader      = signs.New(`-----BEGIN [A-Z ]*PRIVATE KEY-----`, "private key")
	keyBody        = signs.New(`PRIVATE KEY-----(\\n|\s)+[A-Za-z0-9+/]{40}`)
	assignedSecret = signs.New(`(?i)(password|passwd|secret|api_?key|token)["']?\s*(:=|=|:)\s*["'][\w+/=!@#-]*\d[\w+/=!@#-]{7,}["']`, "passw", "secret", "key", "token")
	dummy          = signs.New(`(?i)example|xxxx|0000|1234|abcdef|dummy|fake|sample`)
	secretSetting  = signs.New(`(?im)^[^#=\n]*(password|secret|token|key)\w*\s*[=:]\s*["']?[^\s"'$<{]{8,}`)
)

// secret never quotes what it found, so that a report does not spread it.
func secret(a *audit, f *file) {
	live := !f.test && !containsAny(strings.ToLower(f.Name), "test", "example", "demo")
	for line, key := range f.addedMatches(issuedKey, f.now.text) {
		if !dummy.Matches(key) {
			a.suspect(live, f.Name, line, "This line holds an access key; revoke it, and read it from the environment")
		}
	}
	for line := range f.addedMatches(keyHeader, f.now.text) {
		if keyBody.Matches(f.now.text) {
			a.suspect(live && !lang.IsDoc(f.Name), f.Name, line, "A private key starts here; replace it, and keep it out of the repository")
		}
	}
	if live && !lang.IsDoc(f.Name) {
		for line, text := range f.addedMatches(assignedSecret, f.now.code) {
			if !dummy.Matches(text) && !issuedKey.Matches(text) {
				a.suspect(false, f.Name, line, "This line may hold a password or token; read it from the environment")
			}
		}
	}
}

func secretFile(a *audit, f *file) {
	if !f.before.exists && lang.IsSecret(f.Name) && !f.test && secretSetting.Matches(f.now.text) {
		certain := strings.HasPrefix(f.base(), ".") && !containsAny(path.Ext(f.Name), "test", "dev") && !dummy.Matches(f.now.text)
		a.suspect(certain, f.Name, 0, "This file holds credentials; remove it from the change, and ignore it in git")
	}
}
