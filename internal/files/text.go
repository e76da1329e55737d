package files

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode decodes a stream as its byte-order mark says, or else by the given decoder.
// Nil means UTF-8, which is not checked. Every line of the result ends in \n.
func Decode(stream io.Reader, decoder transform.Transformer) io.Reader {
	if decoder == nil {
		decoder = transform.Nop
	}
	return &lineEnds{Reader: transform.NewReader(stream, unicode.BOMOverride(decoder))}
}

// Text decodes all of a file's content, which by default must be UTF-8.
func Text(content []byte, decoder transform.Transformer) ([]byte, error) {
	decoded := bytes.NewBuffer(make([]byte, 0, len(content)+bytes.MinRead))
	_, err := decoded.ReadFrom(Decode(bytes.NewReader(content), decoder))
	text := decoded.Bytes()
	if !utf8.Valid(text) {
		text, _, err = transform.Bytes(encoding.UTF8Validator, text) // up to the fault
	}
	if nul := bytes.IndexByte(text, 0); nul >= 0 {
		text, err = text[:nul], encoding.ErrInvalidUTF8
	}
	if err != nil {
		return nil, fmt.Errorf("line %d is not UTF-8 text", bytes.Count(text, []byte("\n"))+1)
	}
	return text, nil
}

// lineEnds turns \r\n and \r into \n.
type lineEnds struct {
	io.Reader
	afterReturn bool
}

func (l *lineEnds) Read(buffer []byte) (n int, err error) {
	read, err := l.Reader.Read(buffer)
	for rest := buffer[:read]; len(rest) > 0; {
		if l.afterReturn && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, l.afterReturn = bytes.Cut(rest, []byte("\r"))
		if n += copy(buffer[n:], line); l.afterReturn {
			buffer[n] = '\n'
			n++
		}
	}
	return n, err
}
