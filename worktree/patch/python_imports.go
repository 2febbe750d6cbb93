package patch

import (
	"cmp"
	"slices"
	"strings"

	"assay/pipeline/lang"
)

// pythonModules are the standard modules that a name followed by a dot can be taken for.
const pythonModules = `abc argparse ast asyncio base64 binascii bisect calendar cmath collections contextlib copy csv dataclasses datetime
decimal difflib enum fnmatch fractions functools glob gzip hashlib heapq hmac html inspect io ipaddress itertools json logging math operator
os pathlib pickle pytest random re secrets shlex shutil socket sqlite3 statistics string struct subprocess sys tempfile textwrap threading
time typing unicodedata unittest uuid warnings zlib`

// pythonMembers lists, after each module, the names that are seldom anything else.
const pythonMembers = `abc ABC abstractmethod
collections Counter OrderedDict defaultdict deque namedtuple
contextlib contextmanager
dataclasses dataclass field asdict
datetime datetime date timedelta timezone
decimal Decimal ROUND_HALF_UP
enum Enum IntEnum
fractions Fraction
functools cached_property cmp_to_key lru_cache partial reduce total_ordering wraps
heapq heapify heappop heappush
io BytesIO StringIO
itertools accumulate combinations groupby islice permutations zip_longest
math ceil floor gcd isqrt sqrt
pathlib Path
typing Any Callable Dict Generator Generic Iterable Iterator List Literal Mapping NamedTuple Optional Protocol Sequence Set Tuple TypeVar Union`

var datetimeMember = lazy(`^\.(?:datetime|date|time|timedelta|timezone|UTC)\b`)

// missingPythonImports finds the standard names that the edit began to use and nothing binds.
func missingPythonImports(old, current *code) []lang.Import {
	bound := current.bound()
	if slices.Contains(bound, "*") {
		return nil
	}
	uses := current.freeNames()
	for name := range old.freeNames() {
		delete(uses, name)
	}
	var imports []lang.Import
	for module := range strings.FieldsSeq(pythonModules) {
		if after := uses[module]; len(after) > 0 && all(after, func(s string) bool {
			return strings.HasPrefix(s, ".") && (module != "datetime" || datetimeMember().MatchString(s))
		}) {
			imports = append(imports, lang.Import{Path: module, Bindings: []lang.Binding{{Name: module, Text: module}}})
			delete(uses, module)
		}
	}
	for line := range strings.Lines(pythonMembers) {
		fields := strings.Fields(line)
		imported := lang.Import{Path: fields[0]}
		for _, name := range fields[1:] {
			if len(uses[name]) > 0 {
				imported.Bindings = append(imported.Bindings, lang.Binding{Name: name, Text: name, Listed: true})
			}
		}
		if len(imported.Bindings) > 0 {
			imports = append(imports, imported)
		}
	}
	slices.SortStableFunc(imports, func(a, b lang.Import) int { return cmp.Compare(pythonImport(b)[0], pythonImport(a)[0]) })
	return imports
}

func all(list []string, test func(string) bool) bool {
	return !slices.ContainsFunc(list, func(s string) bool { return !test(s) })
}

// freeNames gives the text after each use of the names that nothing in the file could bind.
// A lower-case name counts only if it is always called, dotted, a decorator or an annotation, which no parameter or variable is.
func (c *code) freeNames() map[string][]string {
	uses := map[string][]string{}
	taken := c.bound()
	for _, imported := range c.Imports {
		taken = append(taken, imported.Names...)
	}
	for _, name := range c.Names {
		before := strings.TrimRight(c.text[lineStart(c.text, name.Span.Start):name.Span.Start], " ")
		after := c.text[name.Span.End:lineEnd(c.text, name.Span.End)]
		inImport := func(i lang.Import) bool { return i.Span.Contains(name.Span) }
		if strings.HasSuffix(before, ".") || !strings.Contains(pythonModules, name.Text) && !strings.Contains(pythonMembers, name.Text) ||
			slices.ContainsFunc(c.Imports, inImport) {
			continue
		}
		defined := strings.HasSuffix(before, "def") || strings.HasSuffix(before, "class") || strings.HasPrefix(after, " = ") && blank(before)
		used := strings.IndexAny(after, ".(") == 0 || strings.HasSuffix(before, "@") || strings.HasSuffix(before, "->") ||
			strings.HasSuffix(before, ":") || name.Text[0] < 'a'
		if uses[name.Text] = append(uses[name.Text], after); defined || !used {
			taken = append(taken, name.Text)
		}
	}
	for _, name := range taken {
		delete(uses, name)
	}
	return uses
}
