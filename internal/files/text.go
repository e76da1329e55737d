package files

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes bytes as their byte-order mark says, or else by the given
// decoder. Nil means UTF-8. Every line of the result ends in \n.
func Text(content []byte, decoder transform.Transformer) ([]byte, error) {
	if decoder == nil {
		decoder = encoding.UTF8Validator
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), content)
	if nul := bytes.IndexByte(text, 0); nul >= 0 {
		text, err = text[:nul], encoding.ErrInvalidUTF8
	}
	if err != nil {
		return nil, fmt.Errorf("line %d is not UTF-8 text", bytes.Count(text, []byte("\n"))+1)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, nil
}
