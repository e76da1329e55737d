// Package templates holds the HTML, Markdown and CSS of a report.
package templates

import (
	_ "embed"
	"regexp"
	"strings"
)

// Signature starts every page and figure, in a comment. A file without it is never replaced.
const Signature = "Written by Dossier. The next build replaces this file."

// HTML is the page, for html/template.
//
//go:embed report.html
var HTML string

// Markdown is the page, for text/template.
//
//go:embed report.md
var Markdown string

var (
	//go:embed page.css
	pageCSS string
	//go:embed figure.css
	figureCSS string
)

// PageCSS returns the stylesheet of a page and its figures.
func PageCSS() string { return compact(figureCSS + pageCSS) }

// FigureCSS returns the stylesheet of a figure in a file of its own.
func FigureCSS() string { return compact(figureCSS) }

var comment = regexp.MustCompile(`(?s)/\*.*?\*/`)

func compact(css string) string {
	return strings.Join(strings.Fields(comment.ReplaceAllString(css, "")), " ")
}
