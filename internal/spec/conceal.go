package spec

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"dossier/internal/lazy"
)

// Hidden is what a report records in place of a secret.
const Hidden = "hidden"

// mask stands for each character of a secret, so that messages still point at the right place.
const mask = "∗"

var (
	// connection matches a database's URL, or any other that has a password.
	connection = lazy.Regexp(`(?i)\b((postgres(ql)?|trino)://|[a-z+]+://[^\s/:@]*:[^\s/@]*@)(\{\{[^{}]*\}\}|\S)*(\{\{[^{}]*\}\}|[^\s"',\]}])`)
	masked     = lazy.Regexp(mask + "+")
)

func masking(secret string) string { return strings.Repeat(mask, utf8.RuneCountInString(secret)) }

// HideConnections replaces any connection strings in a text.
func HideConnections(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return connection().ReplaceAllString(text, Hidden)
}

// Conceal keeps the node's value, and those of the params in it, out of messages and out of [File.Public].
func (n *Node) Conceal() {
	if n.kind != scalar {
		return
	}
	for _, match := range paramReference().FindAllStringSubmatch(n.text, -1) {
		if p, err := n.file.Param(match[1]); err == nil {
			p.Shown = Hidden
			n.Root().Child("params").Child(p.Name).cover()
		}
	}
	if n.Param() == nil {
		n.cover()
	}
}

// cover masks a value where it is written, which for an alias is elsewhere.
func (n *Node) cover() {
	if n.kind != scalar || strings.TrimSpace(n.text) == "" {
		return
	}
	line, column, secret := n.written.Line-1, n.written.Column-1, strings.TrimSpace(n.text)
	for _, text := range n.source.lines[line:min(line+2, len(n.source.lines))] { // a block's text starts on the next line
		runes := []rune(text)
		before, rest := string(runes[:min(column, len(runes))]), string(runes[min(column, len(runes)):])
		if at := regexp.MustCompile(regexp.QuoteMeta(secret) + "|" + masking(secret)).FindStringIndex(rest); at != nil { // it may be masked already
			n.source.lines[line] = before + rest[:at[0]] + masking(secret) + rest[at[1]:]
			return
		}
		line, column = line+1, 0
	}
	n.source.lines[n.line-1] = masking(n.source.lines[n.line-1])
	n.Errorf("write a database's address on one line and with no escapes, so that it can be kept out of the report")
}

// Public returns the spec's text without what is concealed.
func (f *File) Public() string {
	return HideConnections(masked().ReplaceAllString(strings.Join(f.sources[0].lines, "\n"), Hidden))
}
