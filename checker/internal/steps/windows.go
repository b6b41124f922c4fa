package steps

// A loop over many small cells reads them one piece at a time, which would take a
// node for each. Where such cells lie side by side, a node after a pause asks for
// several at once, a window, and skips the pieces that read nothing else. Asking for
// more than is read is harmless, except to Probe: while that is in use there are no windows.

// windowWidth is the most bits in a window.
const windowWidth = 7

// asking is how the top of the tree after a pause asks. The first way through it decides.
type asking uint8

const (
	undecided asking = iota
	bySlots
	byWindows
)

// findWindows gives each small cell the window that it shares with its neighbours.
func (t *Table) findWindows() {
	t.windows = make([]Fragment, len(t.slots))
	if t.probed {
		return
	}
	small := func(slot int) bool { return t.IsCell(int32(slot)) && len(t.layout.Slots[slot]) == 1 }
	var end int
	for first := 0; first < len(t.slots); first = end {
		end = first + 1
		if !small(first) {
			continue
		}
		window := t.layout.Slots[first][0]
		for ; end < len(t.slots) && small(end); end++ {
			next := t.layout.Slots[end][0]
			if next.Word != window.Word || next.Shift != window.Shift+window.Width || window.Width+next.Width > windowWidth {
				break
			}
			window.Width += next.Width
		}
		for slot := first; slot < end && end-first > 1; slot++ {
			t.windows[slot] = window
		}
	}
}

// oneWindow reports whether some reads, of which there is at least one, all lie in the same window.
func (t *Table) oneWindow(reads []Value) bool {
	for _, read := range reads {
		if window := t.windows[read.Slot]; window.Width == 0 || window != t.windows[reads[0].Slot] {
			return false
		}
	}
	return len(reads) > 0
}
