package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/agents/llm"
	"assay/agents/locate"
	"assay/agents/reply"
)

const (
	mostLookUps  = 3
	offerLookUps = `To read a passage that is not shown before you answer, reply only {"read":"file 10-40"} or {"read":"words to look for"}.`
)

// withLookUps lets a strong model ask for the passages that its prompt leaves out, which it also gives.
func (q question) withLookUps(m llm.Model) (question, []passage) {
	at := slices.IndexFunc(q.parts, func(p part) bool { return len(p.unread) > 0 })
	if at < 0 || !BudgetFor(m).Strong || q.prefill != "" {
		return q, nil
	}
	if q.schema != nil {
		q.schema = json.RawMessage(either(schema(q.schema), object(required("read", anyText))))
	}
	unread := q.parts[at].unread
	q.parts = append(slices.Clip(q.parts), fixed(offerLookUps))
	return q, unread
}

// chatAndLookUp answers a model's requests to read until it replies, and gives the conversation as it then stands.
func chatAndLookUp(ctx context.Context, seat Seat, request llm.Request, unread []passage) (llm.Request, llm.Reply, error) {
	for left := mostLookUps; ; left-- {
		answer, err := chat(ctx, seat, request)
		if err != nil || len(unread) == 0 {
			return request, answer, err
		}
		asked, unreadable := reply.JSON[struct{ Read string }](answer.Text)
		if unreadable != nil || asked.Read == "" || len(answer.Text) > len(asked.Read)+len(offerLookUps) {
			return request, answer, nil //nolint:nilerr // It is a reply of another kind.
		}
		if left == 0 {
			return request, answer, fmt.Errorf("%w: it asked to read more than %d times", ErrUnusable, mostLookUps)
		}
		// One more turn is to come, and perhaps a refusal.
		spare := func() int { return free(request) - turnTokens - retryTokens }
		room := min((spare()-min(request.MaxTokens, window(seat.Model)/4))*(bytesPerToken-1), share(seat.Model, 8))
		turn := llm.Turn{Text: answer.Text, Answer: lookUp(unread, asked.Read, room)}
		if left == 1 {
			turn.Answer += "\n\nNo more can be read. Answer now."
		}
		request.Turns = append(slices.Clip(request.Turns), turn)
		request.MaxTokens = min(request.MaxTokens, spare())
	}
}

var lineRange = regexp.MustCompile(`(?:^|[\s:])(\d+)(?:-(\d+))?(?:,|\s*$)|[\s:](\d+)-(\d+)\b`)

// lookUp answers a request for passages: by lines or by words, in the file that it names or in all.
func lookUp(passages []passage, request string, room int) string {
	if at := slices.IndexFunc(passages, func(p passage) bool { return strings.Contains(request, path.Base(p.file)) }); at >= 0 {
		file := passages[at].file
		passages = slices.DeleteFunc(slices.Clone(passages), func(p passage) bool { return p.file != file })
		_, request, _ = strings.Cut(request, path.Base(file))
	}
	if strings.TrimSpace(request) == "" {
		if sizeOf(passages) > room {
			return listPassages(passages, room)
		}
		return showPassages(passages)
	}
	var order []int
	for _, match := range lineRange.FindAllStringSubmatch(request, -1) {
		first, _ := strconv.Atoi(match[1] + match[3])
		last, _ := strconv.Atoi(match[2] + match[4])
		for i, p := range passages {
			if p.line <= max(first, last) && p.end() >= first {
				order = append(order, i)
			}
		}
	}
	if len(order) == 0 {
		order = ranked(passages, []string{request})
	}
	found := fitting(passages, order, room)
	left := without(each(order, func(i int) passage { return passages[i] }), found)
	return cmp.Or(paragraphs(showPassages(found), listPassages(left, mostPassage/4)), "The spec's documents have nothing on that.")
}

// holds reports whether a request to read names one of the shelf's files.
func (s shelf) holds(request string) bool {
	return slices.ContainsFunc(s.all(), func(p passage) bool {
		return strings.HasPrefix(strings.TrimLeft(request, "/")+" ", strings.TrimLeft(p.file, "/")+" ")
	})
}

func (s shelf) hasDocument(file string) bool {
	return slices.ContainsFunc(s.documents, func(p passage) bool { return p.file == file })
}

// search lists the lines of the documents that hold a text.
func (s shelf) search(text string) (found []locate.Match) {
	for _, p := range s.documents {
		for i, line := range strings.Split(p.text, "\n") {
			if strings.Contains(strings.ToLower(line), strings.ToLower(text)) {
				found = append(found, locate.Match{File: p.file, Line: p.line + i, Text: line})
			}
		}
	}
	return found
}
