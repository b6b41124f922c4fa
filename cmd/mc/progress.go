package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/base/words"
)

const (
	// A quick command shows no progress at all.
	terminalDelay = 400 * time.Millisecond
	logInterval   = 10 * time.Second
)

// progressLine tells on standard error how a long command is going: in one line
// that is redrawn on a terminal, and in a line now and then in a log.
type progressLine struct {
	con *console

	mu    sync.Mutex
	due   time.Time
	drawn bool
}

func (c *console) progress() *progressLine {
	delay := logInterval
	if c.statusWidth > 0 {
		delay = terminalDelay
	}
	return &progressLine{con: c, due: time.Now().Add(delay)}
}

// show replaces the line's text. It may be called from any goroutine.
func (p *progressLine) show(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().Before(p.due) {
		return
	}
	line := []rune(words.OneLine(text))
	if p.con.statusWidth == 0 {
		p.con.notef("%s", string(line))
		p.due = time.Now().Add(logInterval)
		return
	}
	// A line that wraps could not be erased.
	line = line[:min(len(line), p.con.statusWidth-1)]
	_, _ = fmt.Fprintf(p.con.stderr, "\r%s\x1b[K", string(line))
	p.drawn = true
}

// clear erases the line, to make way for other output.
func (p *progressLine) clear() { p.interrupt(func() {}) }

// interrupt erases the line, and keeps it away while print runs.
func (p *progressLine) interrupt(print func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer print()
	if p.drawn {
		_, _ = fmt.Fprint(p.con.stderr, "\r\x1b[K")
		p.drawn = false
	}
}

// search is a checker.Options.Progress.
func (p *progressLine) search(at checker.Progress) { p.show(progressText(at)) }

// searchOf is search for one of several searches, which label names.
func (p *progressLine) searchOf(label string, at checker.Progress) {
	p.show(label + ": " + progressText(at))
}

func progressText(at checker.Progress) string {
	text := fmt.Sprintf("%s, depth %d, %s, %s", words.Count(at.States, "state", "states"), at.Depth,
		humanize.IBytes(uint64(max(at.Memory, 0))), at.Elapsed.Round(time.Second))
	if at.Elapsed > 0 {
		text += fmt.Sprintf(", %s states/s", humanize.Comma(int64(float64(at.States)/at.Elapsed.Seconds())))
	}
	return text
}
