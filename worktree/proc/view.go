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
	hidden access = iota
	readable
	writable
)

// area gives an access to a real path, with no symlink in it.
type area struct {
	Path   string
	Access access
	File   bool
}

// link is another name by which an area was asked for.
type link struct{ Name, Target string }

// view is the file system as a command sees it: everything is readable, but for
// the areas, which are ordered so that a later one overrides an earlier one.
type view struct {
	Areas []area
	Links []link
}

// privateFolders hold people's files, other programs' temporary files, and sockets.
var privateFolders = []string{
	"/home", "/root", "/Users", "/Volumes", "/mnt", "/media",
	"/tmp", "/var/tmp", "/run", "/var/run", "/var/snap", "/var/lib/docker", "/var/lib/lxd", "/var/lib/incus", "/var/lib/mysql",
}

// systemLinks may lead into a private folder, and every program needs them.
var systemLinks = []string{"/etc/resolv.conf", "/run/current-system"}

func newView(policy Policy, home, dir, scratch string, toolchains []string) (view, error) {
	var v view
	if policy.Off {
		return v, nil
	}
	v.add(hidden, privateFolders...)
	v.add(hidden, home, os.Getenv("XDG_RUNTIME_DIR"), os.Getenv("XDG_CONFIG_HOME"), os.TempDir())
	v.add(hidden, policy.Hidden...)
	for _, path := range slices.Concat(toolchains, systemLinks, []string{dir}) {
		v.reveal(path)
	}
	v.add(readable, policy.Readable...)
	for _, path := range policy.Writable {
		if err := os.MkdirAll(path, 0o700); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return v, err
		}
		v.add(writable, path)
		// Only a real .git: a command could plant a symlink to reveal any folder.
		if info, err := os.Lstat(filepath.Join(path, ".git")); err == nil && info.Mode()&fs.ModeSymlink == 0 {
			v.add(readable, filepath.Join(path, ".git"))
		}
	}
	v.add(writable, scratch)
	v.settle()
	return v, nil
}

// add passes over paths that do not exist, and never changes the root.
func (v *view) add(level access, paths ...string) {
	for _, path := range paths {
		if found, ok := v.locate(path); ok {
			found.Access = level
			v.Areas = append(v.Areas, found)
		}
	}
}

// reveal makes a path inside a hidden folder readable, but never that folder itself.
func (v *view) reveal(path string) {
	found, ok := v.locate(path)
	if around := v.at(found.Path); ok && around.Access == hidden && around.Path != found.Path {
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
	if err != nil || target == "/" {
		return area{}, false
	}
	if target != path {
		v.Links = append(v.Links, link{Name: path, Target: target})
	}
	return area{Path: target, File: !info.IsDir()}, true
}

// at returns the area that decides the access to a path.
func (v *view) at(path string) area {
	best := area{Path: "/", Access: readable}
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
	slices.SortFunc(v.Links, func(a, b link) int { return cmp.Compare(a.Name, b.Name) })
	var kept []link
	for _, l := range v.Links {
		below := func(other link) bool { return within(other.Name, l.Name) }
		above := func(a area) bool { return within(l.Name, a.Path) }
		if v.at(l.Name).Access == hidden && !slices.ContainsFunc(kept, below) && !slices.ContainsFunc(v.Areas, above) {
			kept = append(kept, l)
		}
	}
	v.Links = kept
}

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}
