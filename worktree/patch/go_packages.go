package patch

import (
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"assay/pipeline/lang"
)

// standardPackages has, of the standard packages that share a name, the one that is usually meant.
const standardPackages = `archive/tar archive/zip bufio bytes cmp compress/bzip2 compress/flate compress/gzip compress/lzw compress/zlib container/heap
container/list container/ring context crypto crypto/aes crypto/cipher crypto/des crypto/dsa crypto/ecdh crypto/ecdsa crypto/ed25519
crypto/elliptic crypto/fips140 crypto/hkdf crypto/hmac crypto/hpke crypto/md5 crypto/mlkem crypto/mlkem/mlkemtest crypto/pbkdf2 crypto/rc4
crypto/rsa crypto/sha1 crypto/sha256 crypto/sha3 crypto/sha512 crypto/subtle crypto/tls crypto/x509 crypto/x509/pkix database/sql
database/sql/driver debug/buildinfo debug/dwarf debug/elf debug/gosym debug/macho debug/pe debug/plan9obj embed encoding encoding/ascii85
encoding/asn1 encoding/base32 encoding/base64 encoding/binary encoding/csv encoding/gob encoding/hex encoding/json encoding/pem
encoding/xml errors expvar flag fmt go/ast go/build go/build/constraint go/constant go/doc go/doc/comment go/format go/importer go/parser
go/printer go/token go/types go/version hash hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash html image image/color
image/color/palette image/draw image/gif image/jpeg image/png index/suffixarray io io/fs io/ioutil iter log log/slog log/syslog maps math
math/big math/bits math/cmplx math/rand mime mime/multipart mime/quotedprintable net net/http net/http/cgi net/http/cookiejar net/http/fcgi
net/http/httptest net/http/httptrace net/http/httputil net/mail net/netip net/rpc net/rpc/jsonrpc net/smtp net/textproto net/url os os/exec
os/signal os/user path path/filepath plugin reflect regexp regexp/syntax runtime runtime/cgo runtime/coverage runtime/debug runtime/metrics
runtime/pprof runtime/race runtime/trace slices sort strconv strings structs sync sync/atomic syscall testing testing/cryptotest
testing/fstest testing/iotest testing/quick testing/slogtest testing/synctest text/scanner text/tabwriter text/template text/template/parse
time time/tzdata unicode unicode/utf16 unicode/utf8 unique unsafe weak`

// maxFolders bounds the search for a package of the same module, nearest the root first.
const maxFolders = 400

func isStandard(importPath string) bool {
	root, _, _ := strings.Cut(importPath, "/")
	for known := range strings.FieldsSeq(standardPackages) {
		if knownRoot, _, _ := strings.Cut(known, "/"); knownRoot == root {
			return true
		}
	}
	return false
}

func standardPackage(name string, members []string) (string, bool) {
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(members, func(m string) bool { return slices.Contains(wanted, m) })
	}
	switch {
	case name == "rand" && has("Reader", "Read", "Text", "Prime"):
		return "crypto/rand", true
	case name == "rand" && has("IntN", "N", "Int64N", "NewPCG"):
		return "math/rand/v2", true
	case name == "template" && has("HTML", "URL", "JS"):
		return "html/template", true
	}
	for known := range strings.FieldsSeq(standardPackages) {
		if path.Base(known) == name {
			return known, true
		}
	}
	return "", false
}

// packageFinder resolves a qualifier from the tree alone, and reads nothing until it is asked.
type packageFinder struct {
	*target
	neighbours func() []File
	module     func() (folder string, manifest []byte)
}

func newPackageFinder(t *target) packageFinder {
	return packageFinder{t,
		sync.OnceValue(func() []File { return t.siblings(".go") }),
		sync.OnceValues(func() (string, []byte) { return t.nearest("go.mod") })}
}

func (f packageFinder) isPackageLevel(name string) bool {
	return slices.ContainsFunc(f.neighbours(), func(sibling File) bool {
		return packageOf(sibling.Text) == packageOf(f.text) && declares(sibling, name)
	})
}

// provides reports whether an import can be satisfied by the standard library, the module or its requirements.
func (f packageFinder) provides(importPath string) bool {
	root, content := f.module()
	manifest, err := modfile.ParseLax("go.mod", content, nil)
	if err != nil || manifest.Module == nil {
		return true
	}
	holds := func(module string) bool { return strings.HasPrefix(importPath+"/", module+"/") }
	if slices.ContainsFunc(manifest.Require, func(r *modfile.Require) bool { return holds(r.Mod.Path) }) {
		return true
	}
	if module := manifest.Module.Mod.Path; holds(module) {
		_, err := fs.Stat(f.tree, path.Join(root, strings.TrimPrefix(importPath, module)))
		return err == nil
	}
	return isStandard(importPath)
}

// find prefers what the package's other files import, then the standard library, then the module.
func (f packageFinder) find(name string, members []string) (goImport, bool) {
	if !all(members, token.IsExported) {
		return goImport{}, false
	}
	standard, isStandard := standardPackage(name, members)
	for _, sibling := range f.neighbours() {
		if !strings.Contains(sibling.Text, name+"."+members[0]) || isStandard && strings.Contains(sibling.Text, `"`+standard+`"`) {
			continue
		}
		if outline, err := lang.Parse(sibling.Path, []byte(sibling.Text)); err == nil {
			imports := (&code{outline, sibling.Text}).goImports()
			if i := slices.IndexFunc(imports, func(spec goImport) bool { return spec.name() == name }); i >= 0 {
				return imports[i], true
			}
		}
	}
	if isStandard && name+"_test" != packageOf(f.text) {
		return goImport{path: standard}, true
	}
	return f.inModule(name, members[0])
}

func (f packageFinder) inModule(name, member string) (goImport, bool) {
	root, manifest := f.module()
	module := modfile.ModulePath(manifest)
	specOf := func(folder string) goImport {
		if root != "." {
			folder = strings.TrimPrefix(folder, root)
		}
		return goImport{path: path.Join(module, folder)}
	}
	if name+"_test" == packageOf(f.text) && module != "" {
		return specOf(path.Dir(f.path)), true
	}
	folders := []string{root}
	for i := 0; i < min(len(folders), maxFolders) && module != ""; i++ {
		folder := folders[i]
		if (i == 0 || path.Base(folder) == name) && folder != path.Dir(f.path) &&
			slices.ContainsFunc(readFolder(f.tree, folder, ".go"), func(file File) bool { return packageOf(file.Text) == name && declares(file, member) }) {
			return specOf(folder), true
		}
		entries, _ := fs.ReadDir(f.tree, folder)
		for _, entry := range entries {
			if child := path.Join(folder, entry.Name()); entry.IsDir() && entry.Name()[0] != '.' && !lang.IsGenerated(child+"/", nil) {
				folders = append(folders, child)
			}
		}
	}
	return goImport{}, false
}
