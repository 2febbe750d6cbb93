package worktree

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/pipeline/lang/glob"
)

const (
	// maxLauncher bounds the files that are searched for the checkout's path.
	maxLauncher = 1 << 20
	// maxShebang is the longest first line that every kernel reads whole.
	maxShebang = 127
)

// relocation copies one dependency so that whatever in it pointed into the
// checkout points into the worktree. Otherwise an editable install would make
// tests import the checkout's code.
type relocation struct {
	source string
	// name is the dependency's path in the repository.
	name     string
	worktree string
	// mention matches the checkout's path, and the character that ends it.
	mention *regexp.Regexp
}

func newRelocation(checkout, worktree, name, source string) relocation {
	spellings := []string{regexp.QuoteMeta(checkout)}
	// An environment knows the path by which it was made, which may lead through
	// a link, or be where the checkout was before it moved.
	activate := readHead(filepath.Join(source, "bin", "activate"), maxLauncher)
	made := regexp.MustCompile(`VIRTUAL_ENV=["']?(/[^"'\n]+)/` + regexp.QuoteMeta(name) + `["'\n]`)
	if match := made.FindSubmatch(activate); match != nil {
		spellings = append(spellings, regexp.QuoteMeta(string(match[1])))
	}
	mention := regexp.MustCompile(`(^|[\s"'=:!]|file://)(?:` + strings.Join(spellings, "|") + `)([/"':\r\n]|$)`)
	return relocation{source: source, name: name, worktree: worktree, mention: mention}
}

func (r relocation) copyTo(ctx context.Context, target string) error {
	return filepath.WalkDir(r.source, func(from string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		inside := strings.TrimPrefix(from, r.source)
		switch to := target + inside; {
		case ctx.Err() != nil:
			return ctx.Err()
		case entry.IsDir():
			return os.Mkdir(to, 0o777)
		case entry.Type() == fs.ModeSymlink:
			return r.copyLink(from, to, inside)
		case !entry.Type().IsRegular():
			return nil
		case holdsPaths(r.name + inside):
			return r.copyRewritten(from, to)
		default:
			return copyFile(from, to)
		}
	})
}

func (r relocation) copyLink(from, to, inside string) error {
	link, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(link) && !filepath.IsLocal(filepath.Join(filepath.Dir(r.name+inside), link)) {
		// It leaves the repository, so from the worktree it would lead elsewhere.
		link = filepath.Join(filepath.Dir(from), link)
	}
	return os.Symlink(string(r.rewrite([]byte(link))), to)
}

// holdsPaths recognises the files in which installers write absolute paths.
func holdsPaths(name string) bool {
	dir, base := filepath.Base(filepath.Dir(name)), filepath.Base(name)
	return dir == "bin" || dir == ".bin" ||
		glob.Match(base, "*.pth", "*.egg-link", "_*editable*.py", "direct_url.json", "pyvenv.cfg")
}

func (r relocation) copyRewritten(from, to string) error {
	text := readHead(from, maxLauncher)
	if len(text) == maxLauncher || slices.Contains(text, 0) || !r.mention.Match(text) {
		return copyFile(from, to)
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	// Its new time makes Python compile it again.
	return os.WriteFile(to, r.mendShebang(r.mendActivation(r.rewrite(text))), info.Mode().Perm())
}

func (r relocation) rewrite(text []byte) []byte {
	// A match takes the character after it, so of two mentions that touch, the
	// second is found only in another pass.
	replacement := []byte("${1}\x00${2}")
	marked := r.mention.ReplaceAll(r.mention.ReplaceAll(text, replacement), replacement)
	return bytes.ReplaceAll(marked, []byte{0}, []byte(r.worktree))
}

// mendShebang starts Python through the shell where the kernel could not: when
// the interpreter's new path is too long or holds a space.
func (r relocation) mendShebang(script []byte) []byte {
	first, body, _ := strings.Cut(string(script), "\n")
	rest, moved := strings.CutPrefix(first, "#!"+r.worktree)
	if !moved || !strings.Contains(rest, "python") || len(first) <= maxShebang && !strings.Contains(r.worktree, " ") {
		return script
	}
	return []byte("#!/bin/sh\n'''exec' " + r.quoted() + rest + ` "$0" "$@"` + "\n' '''\n" + body)
}

// mendActivation quotes the new path where Python left the old one bare.
func (r relocation) mendActivation(script []byte) []byte {
	return bytes.ReplaceAll(script, []byte("VIRTUAL_ENV="+r.worktree), []byte("VIRTUAL_ENV="+r.quoted()))
}

// quoted is the worktree's path as one word of a shell script.
func (r relocation) quoted() string {
	return `"` + strings.NewReplacer(`"`, `\"`, "$", `\$`, "`", "\\`").Replace(r.worktree) + `"`
}
