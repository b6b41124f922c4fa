package tree

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mailStart is the line that begins each message of a mailbox, and git format-patch's output.
var mailStart = regexp.MustCompile(`(?m)^From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d.*\n`)

// patchTexts returns the texts in a patch file that may hold diffs, in order: the
// whole file, or the decoded bodies and attachments of its messages.
func patchTexts(file []byte) ([]string, error) {
	whole, err := asText(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, text := range mailStart.Split(whole, -1) {
		message, err := mail.ReadMessage(strings.NewReader(text))
		if err != nil || message.Header.Get("From") == "" {
			texts = append(texts, text)
			continue
		}
		parts, err := decodeParts(textproto.MIMEHeader(message.Header), message.Body, 0)
		if err != nil {
			return nil, fmt.Errorf("cannot read the message %q: %w", message.Header.Get("Subject"), err)
		}
		texts = append(texts, parts...)
	}
	return texts, nil
}

// asText unpacks a gzipped file, as large patches are mailed, and makes its line ends LF.
func asText(r io.Reader) (string, error) {
	data, err := readBounded(r)
	if err == nil && bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		if r, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = readBounded(r)
		}
	}
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text, err
}

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, largestFile+1))
	if len(data) > largestFile {
		return nil, errTooLarge
	}
	return data, err
}

var archiveName = regexp.MustCompile(`(?i)\.(zip|tar|tgz|tar\.gz|bz2|xz|zst)\b`)

func decodeParts(header textproto.MIMEHeader, body io.Reader, depth int) ([]string, error) {
	const deepest = 10
	kind, params, _ := mime.ParseMediaType(header.Get("Content-Type")) // with no type, it is plain text
	switch {
	case depth > deepest:
		return nil, errors.New("its parts are nested too deeply")
	case archiveName.MatchString(params["name"] + " " + header.Get("Content-Disposition")):
		return nil, errors.New("it has an archive attached; unpack that, and name the patches in it")
	case kind == "text/html":
		return nil, nil
	case strings.HasPrefix(kind, "multipart/"):
		return decodeMultipart(multipart.NewReader(body, params["boundary"]), depth)
	}
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	text, err := asText(body)
	return []string{text}, err
}

func decodeMultipart(parts *multipart.Reader, depth int) (texts []string, _ error) {
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a message that is cut short wraps io.EOF
			return texts, nil
		} else if err != nil {
			return nil, err
		}
		inner, err := decodeParts(part.Header, part, depth+1)
		if err != nil {
			return nil, err
		}
		texts = append(texts, inner...)
	}
}
