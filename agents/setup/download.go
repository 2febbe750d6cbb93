package setup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const (
	downloadSilence = time.Minute
	// progressStep is also the size below which a file gets no progress bar.
	progressStep = 4 << 20
)

var errSilent = fmt.Errorf("nothing arrived for %s", downloadSilence)

// download is one file on its way to disk.
type download struct {
	url, path string
	// sha256 is the digest that the file must have; "" takes the hub's word for it.
	sha256   string
	progress func(done, total int64)
}

// run goes on from what is at d.path, and returns the digest of the whole file.
// It removes a file that fails its checksum.
func (d download) run(ctx context.Context) (string, error) {
	file, err := os.OpenFile(d.path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	defer file.Close()
	stated, err := d.fetchRest(ctx, file)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum == cmp.Or(d.sha256, stated) {
		return sum, nil
	}
	return "", errors.Join(errors.New("it does not match its published checksum, and was deleted"), os.Remove(d.path))
}

// fetchRest appends what file lacks, and returns the digest that the hub states.
func (d download) fetchRest(ctx context.Context, file *os.File) (string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(downloadSilence, func() { cancel(errSilent) })
	defer watchdog.Stop()

	have, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	response, err := getFrom(ctx, d.url, have)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusRequestedRangeNotSatisfiable:
		return statedDigest(response), nil
	case http.StatusOK:
		have, err = 0, file.Truncate(0)
	case http.StatusPartialContent:
	default:
		err = fmt.Errorf("the answer was %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if err != nil {
		return "", err
	}
	total := have + response.ContentLength
	meter := &meter{done: have, shown: have, total: total, alive: func() { watchdog.Reset(downloadSilence) }, show: d.progress}
	_, err = io.Copy(io.MultiWriter(file, meter), response.Body)
	return statedDigest(response), err
}

func getFrom(ctx context.Context, address string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := http.DefaultClient.Do(request)
	// After a redirect, the address in the error would be a long signed one.
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return response, err
}

// statedDigest finds the SHA-256 that the hub sends with its redirect to a large file.
func statedDigest(response *http.Response) string {
	for ; response != nil; response = response.Request.Response {
		if tag := response.Header.Get("X-Linked-Etag"); tag != "" {
			return strings.Trim(tag, `"`)
		}
	}
	return ""
}

// meter counts the bytes written to it.
type meter struct {
	done, shown, total int64
	alive              func()
	show               func(done, total int64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.alive()
	m.done += int64(len(p))
	if m.total >= progressStep && (m.done-m.shown >= progressStep || m.done == m.total) {
		m.shown = m.done
		m.show(m.done, m.total)
	}
	return len(p), nil
}
