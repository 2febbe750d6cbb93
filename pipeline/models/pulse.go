package models

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"assay/agents/llm"
)

// pulseEvery is how long a call may go without a sign of life.
const pulseEvery = 10 * time.Second

// pulse says now and then how a long call stands. name is its run, if it has one.
type pulse struct {
	llm.Chatter
	name string
	say  func(line string)
}

func (p pulse) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	var tokens atomic.Int64
	watch := request.Watch
	request.Watch = func(progress llm.Progress) {
		if tokens.Store(int64(progress.Tokens)); watch != nil {
			watch(progress)
		}
	}
	var beating sync.WaitGroup
	defer beating.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	beating.Go(func() {
		for waited := pulseEvery; p.say != nil; waited += pulseEvery {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pulseEvery):
			}
			doing := "is reading its prompt"
			if n := tokens.Load(); n > 0 {
				doing = fmt.Sprintf("has written %d of at most %d tokens", n, request.MaxTokens)
			}
			p.say(fmt.Sprintf("  %sthe %s %s (%s)", p.name, request.Role, doing, waited))
		}
	})
	return p.Chatter.Chat(ctx, request)
}
