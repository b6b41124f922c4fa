package gate

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// node is a TOML value that remembers where it stands, so that an error can name
// its line and an update can edit around comments.
type node struct {
	// kind is Table and Array however those were written.
	kind unstable.Kind
	key  string
	line int
	// text, start and end are a scalar's value and its bytes in the document.
	text       string
	start, end int
	// items holds an array's elements or a table's entries, in order.
	items []*node
	byKey map[string]*node
	tail  tail
}

// tail is where and how a table takes another entry.
type tail struct {
	offset int
	// inline is true between braces, where empty is true before the first entry.
	inline, empty bool
	// indent starts a new line, and prefix is the table's dotted key.
	indent string
	prefix []string
}

// document is a TOML text, without its byte order mark.
type document struct {
	text       []byte
	lineStarts []int
	root       *node
}

// syntaxError is text that is not TOML.
type syntaxError struct {
	line    int
	message string
}

func (e *syntaxError) Error() string { return e.message }

func parseDocument(text []byte) (*document, *syntaxError) {
	// The decoder finds what the parser lets by, such as a key given twice.
	var decoded map[string]any
	if err := toml.Unmarshal(text, &decoded); err != nil {
		fault := &syntaxError{line: 1, message: strings.TrimPrefix(err.Error(), "toml: ")}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.line, _ = placed.Position()
		}
		return nil, fault
	}

	d := &document{text: text, lineStarts: []int{0}, root: &node{kind: unstable.Table, line: 1}}
	for i, b := range text {
		if b == '\n' {
			d.lineStarts = append(d.lineStarts, i+1)
		}
	}
	var parser unstable.Parser
	parser.Reset(text)
	table := d.root
	for parser.NextExpression() {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			d.addEntry(table, expression, false)
		} else {
			table = d.openTable(expression)
		}
	}
	return d, nil
}

func (d *document) lineAt(offset int) int {
	line, _ := slices.BinarySearch(d.lineStarts, offset+1)
	return line
}

// keyOf returns the parts of a dotted key, and where it starts.
func keyOf(expression *unstable.Node) (path []string, offset int) {
	for parts := expression.Key(); parts.Next(); {
		if path == nil {
			offset = int(parts.Node().Raw.Offset)
		}
		path = append(path, string(parts.Node().Data))
	}
	return path, offset
}

// openTable follows a [header] or [[header]].
func (d *document) openTable(header *unstable.Node) *node {
	path, offset := keyOf(header)
	line := d.lineAt(offset)
	table := d.root
	for i, key := range path {
		if i == len(path)-1 && header.Kind == unstable.ArrayTable {
			array := table.child(key, unstable.Array, line)
			array.items = append(array.items, &node{kind: unstable.Table, key: key, line: line})
		}
		if table = table.child(key, unstable.Table, line); table.kind == unstable.Array && len(table.items) > 0 {
			table = table.items[len(table.items)-1]
		}
	}
	table.tail = d.lineTail(offset, offset)
	return table
}

func (d *document) addEntry(table *node, entry *unstable.Node, inline bool) {
	path, start := keyOf(entry)
	line, end := d.lineAt(start), int(entry.Raw.Offset+entry.Raw.Length)
	next := tail{offset: end, inline: true}
	if !inline {
		next = d.lineTail(start, end)
	}
	for i, key := range path {
		table.tail = next
		table.tail.prefix = path[:i]
		table = table.child(key, unstable.Table, line)
	}
	d.fill(table, entry.Value())
}

// lineTail puts a new line after the entry from start to end, and its comment.
func (d *document) lineTail(start, end int) tail {
	rest, _, _ := bytes.Cut(d.text[end:], []byte("\n"))
	head := d.text[d.lineStarts[d.lineAt(start)-1]:start]
	return tail{
		offset: end + len(bytes.TrimSuffix(rest, []byte("\r"))),
		indent: string(head[:len(head)-len(bytes.TrimLeft(head, " \t"))]),
	}
}

func (d *document) fill(n *node, value *unstable.Node) {
	n.kind, n.text = value.Kind, string(value.Data)
	n.start, n.end = int(value.Raw.Offset), int(value.Raw.Offset+value.Raw.Length)
	switch value.Kind {
	case unstable.InlineTable:
		n.kind, n.tail = unstable.Table, tail{offset: n.start + 1, inline: true, empty: true}
		for entries := value.Children(); entries.Next(); {
			d.addEntry(n, entries.Node(), true)
		}
	case unstable.Array:
		for elements := value.Children(); elements.Next(); {
			element := &node{key: n.key, line: max(n.line, d.lineAt(int(elements.Node().Raw.Offset)))}
			d.fill(element, elements.Node())
			n.items = append(n.items, element)
		}
	default:
	}
}

// child returns a table's entry, and adds it if it is new.
func (n *node) child(key string, kind unstable.Kind, line int) *node {
	if n.byKey == nil {
		n.byKey = map[string]*node{}
	}
	if n.byKey[key] == nil {
		n.byKey[key] = &node{kind: kind, key: key, line: line}
		n.items = append(n.items, n.byKey[key])
	}
	return n.byKey[key]
}

// lineOf is the line of the entry at path, or of the nearest table above it.
func (n *node) lineOf(path ...string) int {
	for _, key := range path {
		if n.byKey[key] == nil {
			break
		}
		n = n.byKey[key]
	}
	return n.line
}

// entries returns the items of the table or array under key, if there is one.
func (n *node) entries(key string) []*node {
	if n.byKey[key] == nil {
		return nil
	}
	return n.byKey[key].items
}
