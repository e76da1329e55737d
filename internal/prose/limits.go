package prose

import (
	"bytes"
	"errors"
	"strings"

	"dossier/internal/lazy"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// The limits on one text, which docs/limits.md states. In each, the parser's time or memory grows as a square.
const (
	maxBytes      = 2 << 20
	maxFootnotes  = 5000
	maxTableCells = 200_000
	maxEffort     = 500_000_000
	maxAddresses  = 8 << 20
)

// deepNest matches a line that opens over 50 blocks, or an item that is indented as far as that would take.
var deepNest = lazy.Regexp(`(?m)^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t]|\[\^[^\]\n]+\]:)){51}|^(?:[ >]{200}|[ >]*(?:\t[ >]*){50})[ \t>]*(?:[-+*]|\d+[.)])[ \t]`)

// Check refuses Markdown that would take too long to convert. Each test makes it safe to run the next.
func Check(source string) error {
	switch {
	case len(source) > maxBytes:
		return errors.New("this text is past the limit of 2 MB")
	case deepNest().MatchString(source):
		return errors.New("this text nests lists or quotes past the limit of 50 levels")
	case strings.Count(source, "[^") > maxFootnotes:
		return errors.New("this text is past the limit of 5,000 footnote marks")
	case tableCells(source) > maxTableCells:
		return errors.New("this text's tables are past the limit of 200,000 cells")
	case effort([]byte(source)) > maxEffort:
		return errors.New("this text has paragraphs too dense with [, *, _, ~ and `: their marks times their lengths are past the limit of 500 million; put code in a fence, or add blank lines")
	case addresses([]byte(source)) > maxAddresses:
		return errors.New("this text's links are past the limit of 8 MB of addresses")
	}
	return nil
}

// tableCells counts as a table does, which fills each short row to the width of its header.
func tableCells(source string) (cells int) {
	width := 0
	for line := range strings.Lines(source) {
		if strings.Trim(line, " \t\r\n") == "" {
			width = 0
		} else if strings.Trim(line, "|:-> \t\r\n") == "" {
			width = max(width, strings.Count(line, "|"))
		}
		cells += width
	}
	return cells
}

// effort bounds the work on inline markup, where each mark may be sought through the rest of its block.
func effort(source []byte) (total int) {
	walk(newParser(parser.WithExtensions(extension.NewTableParser())).Parse(source), func(n ast.Node) {
		var block []byte
		if n, ok := n.(ast.BlockNode); ok {
			block = text.NewLinesFromSegments(n.Source()).Bytes(source)
		}
		for _, mark := range []byte("[*_~`") {
			total += len(block) * bytes.Count(block, []byte{mark})
		}
	})
	return total
}

// addresses counts the bytes of each link's target, which many may share in the source.
func addresses(source []byte) (total int) {
	walk(parse(source), func(n ast.Node) {
		switch n := n.(type) {
		case *ast.Link:
			total += len(n.Destination.Bytes(source)) + len(n.Title.Bytes(source))
		case *ast.Image:
			total += len(n.Destination.Bytes(source)) + len(n.Title.Bytes(source))
		}
	})
	return total
}
