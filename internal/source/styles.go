package source

import (
	"strings"

	"dossier/internal/lazy"

	"github.com/klauspost/compress/zip"
)

var (
	// literals matches what a number format shows as it is, and its colours and locales.
	literals = lazy.Regexp(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i)general|am/pm`)
	elapsed  = lazy.Regexp(`(?i)\[(h+|m+|s+)\]`)
)

// readStyles finds the styles that show a number as a date or a time, or pad it with zeros as a code.
func (w *workbook) readStyles(part *zip.File) error {
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var sheet struct {
		Formats []numberFormat `xml:"numFmts>numFmt"`
		Styles  []numberFormat `xml:"cellXfs>xf"`
	}
	err := decodePart(part, &sheet)
	formats := map[int]style{}
	for id := range 59 { // the built-in ones, which a file does not spell out
		formats[id] = style{
			date: 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || id >= 50,
			time: 18 <= id && id <= 21 || 32 <= id && id <= 35 || id == 45 || id == 47,
		}
	}
	for _, f := range sheet.Formats {
		code := strings.ToLower(literals().ReplaceAllString(f.Code, ""))
		s := style{time: strings.ContainsAny(code, "hs")}
		s.date = strings.ContainsAny(code, "yd") || !s.time && strings.Contains(code, "m")
		if len(f.Code) > 1 && len(f.Code) < 30 && strings.Trim(f.Code, "0") == "" {
			s.digits = len(f.Code)
		}
		if formats[f.ID] = s; elapsed().MatchString(f.Code) {
			formats[f.ID] = style{}
		}
	}
	for _, s := range sheet.Styles {
		w.styles = append(w.styles, formats[s.ID])
	}
	return err
}
