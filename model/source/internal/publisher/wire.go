package publisher

import "strings"

// A message has the real header, since the C steps over that by its size, and the
// real type byte. Its body is three fields, which c/messages.c reads in place of proto.c.
// Every number is one printable byte, padded to the width that the C expects.

const largestField = '~' - '0'

type message struct {
	name string
	kind byte
	// lsn goes in the header.
	lsn int
	// streamedIn is the transaction or subtransaction of a change in a chunk.
	streamedIn int
	// detail is a table's number, a subtransaction, or 1 for a first chunk.
	event, xid, detail int
}

func field(value, width int) string { return string(rune('0'+value)) + strings.Repeat(" ", width-1) }

func keepalive(lsn int) string { return "k" + field(lsn, 8) + field(0, 8) + field(0, 1) }

func (m message) wire() string {
	text := "w" + field(m.lsn, 8) + field(m.lsn, 8) + field(0, 8) + string(rune(m.kind))
	if m.streamedIn != 0 {
		text += field(m.streamedIn, 4)
	}
	if m.kind == 'E' {
		return text
	}
	return text + field(m.event, 1) + field(m.xid, 1) + field(m.detail, 1)
}
