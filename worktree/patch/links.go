package patch

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// Follow gives the path that a name leads to through the tree's symbolic links.
// A name that leaves the tree, or goes round in a circle, is given back as it is.
func Follow(tree fs.FS, name string) string {
	const mostLinks = 40
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		target, err := fs.ReadLink(tree, next)
		switch {
		case !fs.ValidPath(name) || !fs.ValidPath(next) || path.IsAbs(target) || links > mostLinks:
			return name
		case err == nil:
			links, rest = links+1, append(strings.Split(target, "/"), rest[1:]...)
		default:
			at, rest = next, rest[1:]
		}
	}
	return at
}

// CheckWritable says why no file can be written at a path without destroying a link, a folder, a submodule or another file.
func CheckWritable(tree fs.FS, name string) error {
	for at := name; at != "." && at != "/"; at = path.Dir(at) {
		info, err := fs.Lstat(tree, at)
		switch {
		case err != nil, at == name && info.Mode().IsRegular(), at != name && info.IsDir():
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := fs.ReadLink(tree, at)
			return fmt.Errorf("%s is a symbolic link to %s, and stays one", at, target)
		case info.IsDir():
			return fmt.Errorf("%s is a folder", at)
		case info.Mode().IsRegular():
			return fmt.Errorf("%s is not a folder", at)
		default:
			return fmt.Errorf("%s is a submodule, whose files belong to another repository", at)
		}
	}
	return nil
}
