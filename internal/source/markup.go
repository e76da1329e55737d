package source

import (
	"bytes"
	"html"
	"strconv"

	"dossier/internal/lazy"
)

// Markup steps through the tags of a workbook's two large parts, its sheet and
// its strings. encoding/xml, which reads the small parts, is too slow for these.
type markup struct {
	rest []byte
	// name has no prefix. It and the others describe the tag just read.
	name, attributes []byte
	// opens and closes are both set for a tag such as <c/>.
	opens, closes bool
}

func (m *markup) next() bool {
	start := 0
	if len(m.rest) > 0 && m.rest[0] != '<' {
		start = bytes.IndexByte(m.rest, '<')
	}
	if start < 0 || len(m.rest) < start+3 {
		return false
	}
	tag := m.rest[start+1:]
	if m.opens = tag[0] != '/'; !m.opens {
		tag = tag[1:]
	}
	from, to := 0, 0
	for ; to < len(tag) && tag[to] > ' ' && tag[to] != '>' && tag[to] != '/'; to++ {
		if tag[to] == ':' {
			from = to + 1
		}
	}
	end := to
	for end < len(tag) && tag[end] != '>' {
		end++
	}
	if end == len(tag) {
		return false
	}
	m.name, m.attributes, m.rest, m.closes = tag[from:to], tag[to:end], tag[end+1:], !m.opens || end > 0 && tag[end-1] == '/'
	return true
}

func (m *markup) is(name string) bool { return string(m.name) == name }

// attribute takes the tag's next attribute. Its name is empty after the last.
func (m *markup) attribute() (name, value []byte) {
	text, from := m.attributes, 0
	for at, c := range text {
		if c <= ' ' && at == from {
			from++
		} else if c == '"' || c == '\'' {
			end := at + 1
			for end < len(text) && text[end] != c {
				end++
			}
			for name = text[from:at]; len(name) > 0 && (name[len(name)-1] == '=' || name[len(name)-1] <= ' '); {
				name = name[:len(name)-1]
			}
			m.attributes = text[min(end+1, len(text)):]
			return name, text[at+1 : end]
		}
	}
	return nil, nil
}

// excelEscape is how a workbook writes a character that XML cannot hold.
var excelEscape = lazy.Regexp(`_x[0-9A-Fa-f]{4}_`)

// text takes the characters after an opening tag.
func (m *markup) text() (text []byte) {
	if m.closes {
		return nil
	} else if inside, found := bytes.CutPrefix(m.rest, []byte("<![CDATA[")); found {
		text, m.rest, _ = bytes.Cut(inside, []byte("]]>"))
		return text
	}
	end, plain := 0, true
	for ; end < len(m.rest) && m.rest[end] != '<'; end++ {
		plain = plain && m.rest[end] != '&' && m.rest[end] != '_' && m.rest[end] != '\r'
	}
	if text, m.rest = m.rest[:end:end], m.rest[end:]; plain {
		return text
	}
	text = excelEscape().ReplaceAllFunc([]byte(html.UnescapeString(string(text))), func(escape []byte) []byte {
		character, _ := strconv.ParseUint(string(escape[2:6]), 16, 16) // four hexadecimal digits
		return []byte(string(rune(character)))
	})
	return bytes.ReplaceAll(text, []byte("\r\n"), newline)
}

// runs joins the text of a string's differently styled runs, up to its closing tag. It leaves out guides to pronunciation.
func (m *markup) runs(within string) (text []byte) {
	for guide := false; !m.closes || !m.is(within); {
		switch {
		case !m.next():
			return text
		case m.is("rPh"):
			guide = !m.closes
		case m.is("t") && !guide && text == nil:
			text = m.text()
			text = text[:len(text):len(text)]
		case m.is("t") && !guide:
			text = append(text, m.text()...)
		}
	}
	return text
}

// cutAfter returns the length of a text up to the last closing tag of the given name.
func cutAfter(text []byte, name string) int {
	for end := len(text); ; {
		if end = bytes.LastIndex(text[:end], []byte("</")); end < 0 {
			return 0
		} else if m := (markup{rest: text[end:min(end+64, len(text))]}); m.next() && m.is(name) {
			return min(end+64, len(text)) - len(m.rest)
		}
	}
}
