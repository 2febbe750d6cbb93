package locate

import (
	"iter"
	"math"
	"regexp"
	"strings"
)

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' || c >= 0x80 }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inName(c byte) bool { return nameBytes[c] }

var nameBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isLower(byte(c)) || isUpper(byte(c)) || isDigit(byte(c)) || c == '_'
	}
	return table
}()

// eachIdentifier yields the names in a text, with their offsets.
func eachIdentifier(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && inName(text[i]) {
				i++
			}
			if i > start && !isDigit(text[start]) && !yield(start, text[start:i]) {
				return
			}
		}
	}
}

func identifiers(text string) (names []string) {
	for _, name := range eachIdentifier(text) {
		names = append(names, name)
	}
	return names
}

// hasName reports whether text holds name, other than as part of a longer one.
func hasName(text, name string) bool {
	for from := 0; name != ""; from++ {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		from += i
		if end := from + len(name); (from == 0 || !inName(text[from-1])) && (end == len(text) || !inName(text[end])) {
			return true
		}
	}
	return false
}

// parts splits a name at underscores, digits and capitals: parseHTTPDate has parse, HTTP and Date.
func parts(name string) (found []string) {
	for i := 0; i < len(name); {
		start := i
		for i < len(name) && isUpper(name[i]) {
			i++
		}
		if i-start > 1 && i < len(name) && isLower(name[i]) {
			i--
		} else {
			for i < len(name) && isLower(name[i]) {
				i++
			}
		}
		if i == start {
			i++
		} else {
			found = append(found, name[start:i])
		}
	}
	return found
}

// stem drops English endings, so that printer, printing and prints meet.
func stem(word string) string {
	word = strings.ToLower(word)
	for _, endings := range [][]string{{"s"}, {"ing", "ion", "ed", "er", "or", "ly"}, {"e"}, {"i", "y"}} {
		for _, ending := range endings {
			if rest, cut := strings.CutSuffix(word, ending); cut && len(rest) >= 3 && !strings.HasSuffix(word, "ss") {
				word = rest
				break
			}
		}
	}
	return word
}

// termsOf gives the stems of a name's parts and, if it has several, the whole name.
func termsOf(name string) (terms []string) {
	split := parts(name)
	for _, part := range split {
		if len(part) > 1 && !stopWords[strings.ToLower(part)] {
			terms = append(terms, stem(part))
		}
	}
	if len(split) > 1 {
		terms = append(terms, stem(strings.Join(split, "")))
	}
	return terms
}

var stopWords = setOf(strings.Fields(`a about acceptance after all also am an and any are as at be because been before being both but by
	can could criteria did do does doesn don each even for from gives had has have here how however i if in instead into is it its just
	like me more my no not now of on one only or other our out rather returns same seems should so some still such than that the their them
	then there these they think this those to too us very was we were what when where whether which while why will with would yet you your`))

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

var quotation = regexp.MustCompile(`"([^"\n]+)"|\B'([^'\n]+)'\B`)

// quotations lists what stands between quotes.
func quotations(text string) (quoted []string) {
	for _, m := range quotation.FindAllStringSubmatch(text, -1) {
		quoted = append(quoted, m[1]+m[2])
	}
	return quoted
}

// rarity weighs a thing by how few of all have it.
func rarity(having, all int) float64 {
	return math.Log(1 + (float64(all-having)+0.5)/(float64(having)+0.5))
}
