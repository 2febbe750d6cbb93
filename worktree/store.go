package worktree

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

const (
	// maxPackIndex bounds the pack indexes that go-git may load, as it holds them in memory.
	maxPackIndex = 16 << 20
	// readerIdle is how long `git cat-file` is kept waiting for another request.
	readerIdle = 250 * time.Millisecond
)

// store reads objects by hash. go-git reads what it can; git reads the rest:
// SHA-256 objects, packs that go-git does not see, and what a partial clone lacks.
type store struct {
	git    git
	format string
	// emptyTree is known to git without being stored.
	emptyTree string
	// direct gives nil where go-git is of no use.
	direct func() *filesystem.ObjectStorage

	mu       sync.Mutex
	reader   *catFile
	listings map[string]*listing
}

func newStore(g git, gitDir, format string) *store {
	s := &store{git: g, format: format, listings: map[string]*listing{}}
	empty := []byte("tree 0\x00")
	s.emptyTree = fmt.Sprintf("%x", sha1.Sum(empty))
	if format == "sha256" {
		s.emptyTree = fmt.Sprintf("%x", sha256.Sum256(empty))
	}
	s.direct = sync.OnceValue(func() *filesystem.ObjectStorage {
		if format != "sha1" || packIndexBytes(gitDir) > maxPackIndex {
			return nil
		}
		return &filesystem.NewStorageWithOptions(osfs.New(gitDir), cache.NewObjectLRU(4*cache.MiByte), filesystem.Options{MaxOpenDescriptors: 8}).ObjectStorage
	})
	return s
}

func packIndexBytes(gitDir string) (total int64) {
	// With no readable folder there are no packs to count.
	entries, _ := os.ReadDir(filepath.Join(gitDir, "objects", "pack"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".idx" {
			total += info.Size()
		}
	}
	return total
}

func (s *store) read(id string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if direct := s.direct(); direct != nil {
		if data, err := readDirect(direct, id); err == nil {
			return data, nil
		}
	}
	if s.reader == nil {
		reader, err := startCatFile(s.git)
		if err != nil {
			return nil, fmt.Errorf("start git cat-file: %w", err)
		}
		s.reader = reader
		reader.idle = time.AfterFunc(readerIdle, s.rest)
	}
	data, err := s.reader.read(id)
	s.reader.idle.Reset(readerIdle)
	if err != nil {
		s.stopReader()
		return nil, fmt.Errorf("read git object %s: %w; run `git fetch`, or `git fsck` to look for damage", id, err)
	}
	return data, nil
}

func (s *store) rest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopReader()
}

func (s *store) stopReader() {
	if s.reader != nil {
		s.reader.stop()
		s.reader = nil
	}
}

func readDirect(storage *filesystem.ObjectStorage, id string) ([]byte, error) {
	object, err := storage.EncodedObject(plumbing.AnyObject, plumbing.NewHash(id))
	if err != nil {
		return nil, err
	}
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	data := make([]byte, object.Size())
	_, err = io.ReadFull(reader, data)
	return data, err
}

// catFile is a running `git cat-file --batch`. It ends when its input closes,
// so it cannot outlive assay.
type catFile struct {
	cmd  *exec.Cmd
	in   io.WriteCloser
	out  *bufio.Reader
	idle *time.Timer
}

func startCatFile(g git) (*catFile, error) {
	cmd := g.command(context.Background(), "cat-file", "--batch")
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &catFile{cmd: cmd, in: in, out: bufio.NewReader(out)}, cmd.Start()
}

func (c *catFile) read(id string) ([]byte, error) {
	if _, err := fmt.Fprintln(c.in, id); err != nil {
		return nil, err
	}
	header, _ := c.out.ReadString('\n')
	var kind string
	var size int
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return nil, errors.New("the repository does not have it")
	}
	data := make([]byte, size+len("\n"))
	_, err := io.ReadFull(c.out, data)
	return data[:size], err
}

func (c *catFile) stop() {
	c.idle.Stop()
	c.in.Close()
	// Whatever made it exit badly has been reported by read.
	_ = c.cmd.Wait()
}
