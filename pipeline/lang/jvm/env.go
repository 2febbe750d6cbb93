package jvm

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"assay/pipeline/lang/cmdline"
	"assay/pipeline/lang/toolchain"
)

// Env gives Maven and Gradle homes of their own. Java would take the user's from the
// system, whatever HOME says, and find settings there that a check may not read.
func Env(dir, cache string) []string {
	downloads := toolchain.Downloads(cache)
	maven := filepath.Join(downloads, "maven", ".m2")
	options := []string{
		"-Duser.home=" + filepath.Dir(maven), "-Dmaven.repo.local=" + filepath.Join(maven, "repository"), "-Dmaven.repo.local.tail=" + userHome(".m2", "repository"),
	}
	env, gradle := []string{"MAVEN_USER_HOME=" + maven}, "gradle"
	if cache != downloads {
		// Two Gradles hand over a lock by loopback, which two sandboxes do not share.
		gradle = fmt.Sprintf("gradle-%.8x", sha256.Sum256([]byte(dir)))
		// Without the settings Maven does not know the mirror, and would refuse what it recorded as coming from there.
		options = append(options, "-Daether.enhancedLocalRepository.trackingFilename=untracked")
		if shared := filepath.Join(downloads, "gradle", "caches"); toolchain.Exists(os.DirFS(shared), "modules-2") {
			env = append(env, "GRADLE_RO_DEP_CACHE="+shared)
		}
	}
	return append(env, "GRADLE_USER_HOME="+filepath.Join(cache, gradle), "MAVEN_OPTS="+strings.Join(options, " "))
}

func userHome(parts ...string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(append([]string{home}, parts...)...)
}

func userGradle(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("GRADLE_USER_HOME"), userHome(".gradle")), name)
}

// Settings name the user's mirrors, and may hold their passwords.
func Settings() []string {
	return []string{userHome(".m2", "settings.xml"), userHome(".m2", "settings-security.xml"), userGradle("gradle.properties")}
}

// withSettings starts Maven on the user's settings, if there are any.
func withSettings(program string) string {
	if toolchain.Exists(os.DirFS(userHome(".m2")), "settings.xml") {
		program += " " + cmdline.Join([]string{"--settings", Settings()[0], "-Dsettings.security=" + Settings()[1]})
	}
	return program + " --batch-mode --no-transfer-progress"
}

// mavenSetup builds, and selects no test method: only then does Maven fetch all that running tests needs. The gate tells of a failure.
func mavenSetup(program string) string {
	return withSettings(program) + ` --fail-never '-Dtest=*Test*#assayRunsNoTest' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false test`
}

//go:embed fetch.gradle
var fetchScript string

// gradleSetup resolves every classpath, with more dependencies if any are given. Its home links to the user's settings, which its log may repeat.
func gradleSetup(program string, added []string) string {
	return linkDistributions(cmdline.Quote(userGradle("."))) + `; ln -sf ` + cmdline.Quote(Settings()[2]) + ` "$GRADLE_USER_HOME"; ` +
		`printf %s ` + cmdline.Quote(strings.Join(strings.Fields(fetchScript), " ")) + ` >"$TMPDIR/fetch.gradle"; ` +
		program + ` --no-daemon --console=plain --init-script "$TMPDIR/fetch.gradle" -Dorg.gradle.configuration-cache=false ` + cmdline.Quote("-Dassay.added="+strings.Join(added, " ")) +
		` assayFetch; status=$?; rm -rf "$GRADLE_USER_HOME/daemon"; exit $status`
}

// shareGradle lets the wrapper of a check start the Gradle that set-up fetched.
var shareGradle = linkDistributions(`"${GRADLE_USER_HOME%/*/*}"/` + filepath.Join(toolchain.Downloads(""), "gradle"))

// linkDistributions makes the installations of another Gradle home seem to be in this one. The wrapper must write beside each.
func linkDistributions(from string) string {
	return `mkdir -p "$GRADLE_USER_HOME"; for ok in ` + from + `/wrapper/dists/*/*/*.ok; do [ -e "$ok" ] || continue; ` +
		`to=$GRADLE_USER_HOME/wrapper/dists/${ok##*/wrapper/dists/}; [ -e "$to" ] || { mkdir -p "${to%/*}" && ln -s "${ok%/*}"/gradle-*[!kp] "${to%/*}" && touch "$to"; }; done`
}
