package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interrupts takes SIGINT, whenever that is meant for assay.
type interrupts chan os.Signal

// untilSignalled gives a context that ends when assay is told to.
func untilSignalled() (context.Context, interrupts, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	ours := catchInterrupts()
	go func() {
		<-ours
		cancel()
	}()
	return ctx, ours, stop
}

func catchInterrupts() interrupts {
	caught := make(interrupts, 1)
	signal.Notify(caught, os.Interrupt)
	return caught
}

// lend drops SIGINT until takeBack, since a Ctrl+C in the person's own program
// reaches assay too. It is caught and not ignored, which children would inherit.
func (ours interrupts) lend() (takeBack func()) {
	theirs := catchInterrupts()
	signal.Stop(ours)
	return func() {
		// Stop waits for signals that are on their way, so none of theirs arrives late as ours.
		signal.Stop(catchInterrupts())
		signal.Notify(ours, os.Interrupt)
		signal.Stop(theirs)
	}
}
