package proc

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// access is what a command may do below a path.
type access int

const (
	// A path in no area has the zero access, and is hidden.
	_ access = iota
	// blank is hidden too, but where a sandbox can mount, an empty folder stands in and takes writes.
	blank
	readable
	// shared may be written, but other programs' sockets are there.
	shared
	writable
)

// area gives an access to a real path, with no symlink in it.
type area struct {
	Path   string
	Access access
	File   bool
}

// link is a symlink on the way to an area.
type link struct{ Name, Target string }

// view is the file system as a command sees it: nothing, but for the areas,
// which are ordered so that a later one overrides an earlier one.
type view struct {
	Areas []area
	Links []link
}

// systemFolders hold the programs, libraries and settings of Linux and macOS.
var systemFolders = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/etc/resolv.conf", "/sys", "/snap", "/nix/store", "/gnu/store", "/run/current-system",
	"/var/lib/alternatives", "/var/lib/ca-certificates", "/var/lib/gems", "/var/lib/ghc", "/var/lib/texmf", "/var/cache/fontconfig",
	"/System", "/Library", "/Applications", "/private/var/db", "/private/var/select",
}

// privateFolders hold temporary files, or lie in a system folder and hold projects, data or keys.
var privateFolders = []string{
	"/tmp", "/var/tmp", "/usr/home", "/usr/src", "/usr/local/src", "/usr/local/var", "/usr/share/nginx", "/opt/homebrew/var",
	"/etc/shadow", "/etc/shadow-", "/etc/ssh", "/etc/ssl/private", "/Library/Keychains/System.keychain", "/System/Volumes/Data",
}

// newView shows the system's folders, the toolchains and what the policy names.
func newView(policy Policy, home string, toolchains, sharedFolders []string) (view, error) {
	var v view
	if policy.Off {
		return v, nil
	}
	v.add(readable, systemFolders...)
	v.add(blank, privateFolders...)
	v.add(blank, home, os.Getenv("XDG_CONFIG_HOME"), os.TempDir())
	v.add(shared, sharedFolders...)
	v.add(blank, policy.Hidden...)
	for _, path := range toolchains {
		v.reveal(path)
	}
	v.add(readable, policy.Readable...)
	for _, path := range policy.Writable {
		if err := os.MkdirAll(path, 0o700); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return v, err
		}
		// Only a real .git: a command could plant a symlink to reveal any folder.
		if info, err := os.Lstat(filepath.Join(path, ".git")); err == nil && info.Mode()&fs.ModeSymlink == 0 {
			v.add(readable, filepath.Join(path, ".git"))
		}
	}
	v.add(writable, policy.Writable...)
	v.settle()
	return v, nil
}

// add passes over paths that do not exist.
func (v *view) add(level access, paths ...string) {
	for _, path := range paths {
		if found, ok := v.locate(path); ok && (found.Path != "/" || level >= readable) {
			found.Access = level
			v.Areas = append(v.Areas, found)
		}
	}
}

// reveal makes a hidden path readable, unless it was hidden by name.
func (v *view) reveal(path string) {
	found, ok := v.locate(path)
	if around := v.at(found.Path); ok && around.Access < readable && around.Path != found.Path {
		found.Access = readable
		v.Areas = append(v.Areas, found)
	}
}

func (v *view) locate(path string) (area, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return area{}, false
	}
	if path, err = filepath.Abs(path); err != nil {
		return area{}, false
	}
	target, err := filepath.EvalSymlinks(path)
	if err == nil && target != path {
		v.follow(path)
	}
	return area{Path: target, File: !info.IsDir()}, err == nil
}

// follow notes every symlink on the way to an absolute path.
func (v *view) follow(path string) {
	for ; path != "/"; path = filepath.Dir(path) {
		target, err := os.Readlink(path)
		if err != nil {
			continue
		}
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		if found := (link{filepath.Join(dir, filepath.Base(path)), filepath.Clean(target)}); err == nil && !slices.Contains(v.Links, found) {
			v.Links = append(v.Links, found)
			v.follow(found.Target)
		}
	}
}

// at returns the area that decides the access to a path.
func (v *view) at(path string) area {
	best := area{Path: "/"}
	for _, a := range v.Areas {
		if within(a.Path, path) && len(a.Path) >= len(best.Path) {
			best = a
		}
	}
	return best
}

// settle orders the areas from outer to inner and keeps only those that change
// something, and only the links that hiding would break.
func (v *view) settle() {
	asked := view{Areas: v.Areas}
	slices.SortStableFunc(asked.Areas, func(a, b area) int { return cmp.Compare(a.Path, b.Path) })
	v.Areas = nil
	for _, a := range asked.Areas {
		if a = asked.at(a.Path); v.at(a.Path).Access != a.Access {
			v.Areas = append(v.Areas, a)
		}
	}
	v.Links = slices.DeleteFunc(v.Links, func(l link) bool { return v.at(l.Name).Access >= readable })
}

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}
