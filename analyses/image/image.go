// Package image is the cell for the author's own picture.
package image

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"dossier/analyses"
	"dossier/document"
	"dossier/internal/lazy"
)

// Analysis describes the cell.
var Analysis = analyses.Analysis{
	Name: "image",
	Help: "Your own picture, embedded in the report: PNG, JPEG, GIF, WebP or SVG",
	New:  func() analyses.Cell { return &Options{} },
}

// Options are the cell's keys.
type Options struct {
	Path  string `spec:"path,required,bare" foreign:"file src" help:"the picture's file; it may also stand in place of this map"`
	Alt   string `spec:"alt" foreign:"description" help:"what it shows, for someone who cannot see it; by default the caption"`
	Width int    `spec:"width" range:"[1, 4000]" help:"its width in pixels; by default its own, up to the page's"`

	image document.Image
}

// svgStart passes over a byte-order mark, a declaration, comments and a document type.
var svgStart = lazy.Regexp(`^\x{feff}?\s*((<\?.*?\?>|<!--(?s:.*?)-->|<!DOCTYPE[^>\[]*(\[[^\]]*\])?\s*>)\s*)*<svg[\s>]`)

// File names the picture.
func (o *Options) File() (key, path string) { return "path", o.Path }

// Take makes the file the picture.
func (o *Options) Take(content []byte) (_ string, err error) {
	o.image, err = Decode(content)
	o.image.Alt, o.image.Width = o.Alt, o.Width
	return Describe(o.image), err
}

// Describe says how a picture's file was understood.
func Describe(i document.Image) string { return strings.ToUpper(i.Extension()) + " picture" }

// Decode goes by content, so that no other kind of file can ride along in a report.
func Decode(content []byte) (document.Image, error) {
	i := document.Image{Type: http.DetectContentType(content), Bytes: content}
	switch {
	case svgStart().Match(content):
		i.Type = "image/svg+xml"
	case !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, i.Type):
		return i, errors.New("it is not a PNG, JPEG, GIF, WebP or SVG picture")
	}
	return i, nil
}

// Check accepts any data.
func (*Options) Check(*analyses.Data) []analyses.Problem { return nil }

// Run has nothing to compute.
func (o *Options) Run(context.Context, *analyses.Input) (*analyses.Result, error) {
	return &analyses.Result{Image: &o.image}, nil
}
