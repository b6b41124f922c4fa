package strings

// A Builder collects a string piece by piece.
type Builder struct{ text string }

// String returns what has been written.
func (b *Builder) String() string { return b.text }

// Len returns how many bytes have been written.
func (b *Builder) Len() int { return len(b.text) }

// Reset forgets what has been written.
func (b *Builder) Reset() { b.text = "" }

// Grow does nothing: spare room would only tell equal states apart.
func (b *Builder) Grow(int) {}

// WriteString adds s.
func (b *Builder) WriteString(s string) (int, error) {
	b.text += s
	return len(s), nil
}

// Write adds p.
func (b *Builder) Write(p []byte) (int, error) { return b.WriteString(string(p)) }

// WriteRune adds r's encoding.
func (b *Builder) WriteRune(r rune) (int, error) { return b.WriteString(string(r)) }

// WriteByte adds c.
func (b *Builder) WriteByte(c byte) error {
	b.text += string([]byte{c})
	return nil
}
