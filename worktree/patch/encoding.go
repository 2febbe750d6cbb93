package patch

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// IsEncrypted reports whether a text is what git-crypt stores.
func IsEncrypted(text string) bool { return strings.HasPrefix(text, "\x00GITCRYPT\x00") }

// CheckEditable says why no edit can be made to a file that is stored as this text.
func CheckEditable(text string) error {
	switch {
	case IsEncrypted(text):
		return errors.New("the file is encrypted with git-crypt, so only a person can edit it")
	case strings.HasPrefix(text, "version https://git-lfs"):
		return errors.New("the file is kept in Git LFS, so only a person can edit it")
	case strings.ContainsRune(text, 0) || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff"):
		return errors.New("the file is binary or UTF-16, and cannot be edited")
	}
	return nil
}

// CheckEncoding says why a file's text cannot become another without damage. In a
// file that is not UTF-8, whose encoding is unknown, only what is ASCII may change.
func CheckEncoding(before, after string) error {
	beyondASCII := func(text string) []byte {
		return slices.DeleteFunc([]byte(text), func(b byte) bool { return b < utf8.RuneSelf })
	}
	if err := CheckEditable(before); err != nil || utf8.ValidString(before) || slices.Equal(beyondASCII(before), beyondASCII(after)) {
		return err
	}
	return errors.New("the file is not UTF-8, so only ASCII can be written to it and its other characters must stay; replace only text that has none")
}
