package traces

import (
	"fmt"
	"slices"

	"github.com/mc/mc/traces/internal/text"
)

const (
	// Where a column for each process would be narrower than narrowestColumn or than a
	// variable's name, the lanes are thin rails, and the cards stand to the right of them all.
	narrowestColumn = 250.0
	columnGap       = 16.0
	railGap         = 26.0
	narrowestCard   = 640.0
	cardPadding     = 6.0
	cardGap         = 4.0
)

// stepChart draws the lanes of a picture, and a card for each step.
type stepChart struct {
	*picture
	moving []string
	rails  bool
	// origin is the left edge of the lanes, and stride the distance between them.
	origin, stride, cardWidth float64
	// nameWidth and placeWidth are the outer columns of a card beside rails.
	nameWidth, placeWidth float64
	// cardTop is the y of each step that has a card.
	cardTop map[int]float64
}

func drawSteps(p *picture, passages []passage) {
	if len(passages) == 0 {
		return
	}
	c := newStepChart(p, passages)
	c.heads()
	top := c.y
	c.y += 10
	var cycleTop float64
	functions := map[string]string{}
	for _, part := range passages {
		if c.opensCycle(part.from) {
			cycleTop = c.y
			c.cycleLabel(c.cycleOpening())
		}
		step := part.Step
		if (step.WokenBy != nil || step.Swallows != nil) && !part.folded && !c.rails {
			c.y += 14 // for the arrow's head
		}
		c.front.text("faint end", point{c.origin - 8, c.y + cardPadding}, part.mark()+part.number())
		if part.folded {
			c.fold(part)
			continue
		}
		c.card(part, step.cFunction() != functions[step.Process])
		functions[step.Process] = step.cFunction()
	}
	if c.LoopStart != nil {
		c.cycleLabel(c.cycleClosing())
		c.back.rect("cycle", point{pictureMargin / 2, cycleTop}, c.width-pictureMargin, c.y-cycleTop)
	}
	for _, name := range c.moving {
		c.back.path("lifeline", fmt.Sprintf("M%v V%s", point{c.lifeline(name), top}, pixels(c.y)))
	}
	c.wakeups()
}

func newStepChart(p *picture, passages []passage) stepChart {
	c := stepChart{picture: p, moving: p.movingProcesses(), cardTop: map[int]float64{}}
	column := narrowestColumn
	for _, part := range passages {
		step := part.Step
		for _, change := range step.Changes {
			column = max(column, float64(columns(change.Name)+2)*charWidth+2*cardPadding+columnGap)
		}
		c.origin = max(c.origin, pictureMargin+float64(len(part.mark()+part.number()))*charWidth+8)
		c.nameWidth = max(c.nameWidth, float64(columns(shortName(step.Process))+2)*charWidth)
		c.placeWidth = max(c.placeWidth, float64(min(columns(step.place(false)), nodeColumns)+2)*charWidth)
	}
	lanes, room := float64(len(c.moving)), c.width-pictureMargin-c.origin
	if c.rails = lanes*column > room; c.rails {
		c.stride = railGap
		c.cardWidth = max(room-lanes*railGap, narrowestCard)
		c.width = c.origin + lanes*railGap + c.cardWidth + pictureMargin
	} else {
		c.stride = (room + columnGap) / lanes
		c.cardWidth = c.stride - columnGap
	}
	return c
}

func shortName(process string) string { return text.Shorten(text.Clean(process), nodeColumns) }

func (c stepChart) cardLeft(process string) float64 {
	if c.rails {
		return c.origin + float64(len(c.moving))*c.stride
	}
	return c.origin + float64(slices.Index(c.moving, process))*c.stride
}

func (c stepChart) lifeline(process string) float64 {
	if c.rails {
		return c.origin + float64(slices.Index(c.moving, process))*c.stride + 8
	}
	return c.cardLeft(process) + c.cardWidth/2
}

func (c stepChart) heads() {
	const boxHeight, slant = 26, 0.58 // the sine of the names' angle
	if c.rails {
		c.y += 14 + c.nameWidth*slant
	} else {
		c.y += 16 + boxHeight
	}
	for _, name := range c.moving {
		class := hue(c.lane[name])
		if c.rails {
			c.front.slanted("name "+class, point{c.lifeline(name), c.y - 2}, shortName(name))
			continue
		}
		c.front.rect("box head "+class, point{c.cardLeft(name), c.y - boxHeight}, c.cardWidth, boxHeight)
		c.front.text("name middle "+class, point{c.lifeline(name), c.y - boxHeight + 5}, shortName(name))
	}
}

func (c stepChart) cycleLabel(label string) {
	var lines canvas
	x := c.cardLeft(c.moving[0])
	width := c.width - pictureMargin - x
	bottom := lines.paragraph("name caution", point{x, c.y + 8}, width, label)
	c.front.rect("cycle-label", point{x, c.y + 6}, width, bottom-c.y-4) // lifelines pass behind the words
	c.front.WriteString(lines.String())
	c.y = bottom + 8
}

// frame puts a box behind lines, which end at bottom, and moves below it.
func (c stepChart) frame(class string, x, bottom float64, lines *canvas) {
	c.front.rect(class, point{x, c.y}, c.cardWidth, bottom+cardPadding-c.y)
	c.front.WriteString(lines.String())
	c.y = bottom + cardPadding + cardGap
}

func (c stepChart) fold(part passage) {
	who := c.movers(part.from, part.to)
	label := c.foldText(part)
	if len(who) > 1 || c.rails {
		label = fewOf(who, 3) + ": " + label
	}
	var lines canvas
	x := c.cardLeft(who[0])
	bottom := lines.paragraph("faint", point{x + cardPadding, c.y + cardPadding}, c.cardWidth-2*cardPadding, label)
	c.frame("fold", x, bottom, &lines)
}

func (c stepChart) card(part passage, newFunction bool) {
	step := part.Step
	class := hue(c.lane[step.Process])
	var lines canvas
	at, width := point{c.cardLeft(step.Process) + cardPadding, c.y + cardPadding}, c.cardWidth-2*cardPadding
	footer, bottom := step.place(newFunction), 0.0
	if c.rails {
		c.front.rect(class, point{c.lifeline(step.Process) - 5, at.y + 3}, 10, 10)
		lines.text("name "+class, at, shortName(step.Process))
		bottom = lines.paragraph("faint end", point{at.x + width, at.y}, c.placeWidth-charWidth, step.place(false))
		at.x, width, footer = at.x+c.nameWidth, width-c.nameWidth-c.placeWidth, ""
		if newFunction {
			footer = cFunction(step.cFunction())
		}
	}
	add := func(class, s string) {
		if s != "" {
			at.y = lines.paragraph(class, at, width, s)
		}
	}
	step.WokenBy = nil // the arrow says it
	add("caution", step.markText())
	add("ink", c.sources.caption(step))
	for _, line := range step.inputs(c.verbose) {
		add("faint", line)
	}
	for _, change := range step.Changes {
		for _, line := range change.lines("→", int(width/charWidth)) {
			add(class, line)
		}
	}
	for _, log := range step.Logs {
		add("faint", "log: "+log)
	}
	add("faint", footer)
	for i := part.from; i < part.to; i++ {
		c.cardTop[i] = c.y
	}
	if step.Key {
		class += " key"
	}
	c.frame("box "+class, c.cardLeft(step.Process), max(at.y, bottom), &lines)
}

// wakeups draws each arrow across to the sleeper's lane and down it, where no card is in the way.
func (c stepChart) wakeups() {
	for i, step := range c.Steps {
		if step.WokenBy != nil {
			c.wakeup(*step.WokenBy, i, "wake", "woken")
		}
		if step.Swallows != nil {
			c.wakeup(*step.Swallows, i, "wake lost", "lost")
		}
	}
}

func (c stepChart) wakeup(from, to int, kind, label string) {
	top, shown := c.cardTop[to]
	wakerTop, wakerShown := c.cardTop[from]
	if !shown || !wakerShown {
		return
	}
	waker := c.Steps[from].Process
	class := hue(c.lane[waker])
	start, tip := point{c.lifeline(waker), wakerTop + cardPadding + 8}, point{c.lifeline(c.Steps[to].Process), top - 1}
	if c.rails {
		tip.y = top + cardPadding + 2
	} else {
		c.front.text("halo "+class, point{tip.x + 10, top - 18}, label)
	}
	c.back.path(kind+" "+class, fmt.Sprintf("M%v H%s V%s", start, pixels(tip.x), pixels(tip.y-8)))
	c.back.arrowhead("tip "+class, point{tip.x, start.y}, tip)
}
