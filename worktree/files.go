package worktree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isLink(name string) bool {
	_, err := os.Readlink(name)
	return err == nil
}

// changeTime gives, in nanoseconds, when a file's content or inode last changed.
func changeTime(name string) (int64, error) {
	var stat unix.Stat_t
	err := unix.Lstat(name, &stat)
	return stat.Ctim.Nano(), err
}

// nextTick touches a file until the file system's coarse clock moves on, and
// gives a time that is after every change so far and not after any to come.
func nextTick(file string) (int64, error) {
	var first int64
	for {
		now := time.Now()
		if err := os.Chtimes(file, now, now); err != nil {
			return 0, fmt.Errorf("read the file system's clock: %w", err)
		}
		tick, err := changeTime(file)
		if err != nil || first != 0 && tick != first {
			return tick, err
		}
		first = tick
		time.Sleep(200 * time.Microsecond)
	}
}

// readHead gives up to size bytes of a file, and nothing if it cannot be read.
func readHead(name string, size int64) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, size))
	return head
}

// copyFile makes a new file with the same mode and time. The two share blocks
// where the file system can, and never an inode, so a change to one stays there.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if err := cloneFile(from, to, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// copyBytes uses copy_file_range on Linux, which makes a reflink where it can.
func copyBytes(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
