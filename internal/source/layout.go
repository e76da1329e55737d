package source

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"dossier/internal/files"
	"dossier/internal/words"
)

func decode(content []byte, name string) ([]byte, error) {
	var decoder transform.Transformer
	if name != "" {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("data.csv.encoding: unknown encoding %q; try utf-8, windows-1252 or shift_jis", name)
		}
		decoder = encoding.NewDecoder()
	}
	text, err := files.Text(content, decoder)
	if err != nil {
		return nil, fmt.Errorf("%w; name the file's encoding in data.csv.encoding, such as windows-1252", err)
	}
	return norm.NFC.Bytes(text), nil // so that é is one letter, however it was typed
}

// A layout says where a file's table starts and how its fields are separated.
type layout struct {
	delimiter rune
	header    []string
	// skipped counts the lines above the header.
	skipped int
	body    chunk
}

var delimiterNames = map[rune]string{',': "commas", ';': "semicolons", '\t': "tabs", '|': "bars"}

// findLayout tries each delimiter on the first records. The best gives the
// table's width to the most of them, and then the most columns.
func findLayout(text []byte, options CSV) (layout, error) {
	start := chunk{text, 1}
	for options.Skip != nil && start.line <= *options.Skip && len(start.text) > 0 {
		line, _, _ := bytes.Cut(start.text, []byte("\n"))
		start = start.after(min(len(line)+1, len(start.text)))
	}
	candidates := []rune{'\t', ';', ',', '|'}
	if first, _, _ := bytes.Cut(start.text, []byte("\n")); len(first) == 5 && bytes.HasPrefix(first, []byte("sep=")) {
		candidates, start = []rune{rune(first[4])}, start.after(min(6, len(start.text))) // Excel's hint
	}
	switch given := options.Delimiter; {
	case given == "tab" || given == `\t`:
		candidates = []rune{'\t'}
	case utf8.RuneCountInString(given) == 1 && !strings.ContainsAny(given, "\"\r\n"):
		candidates = []rune(given)
	case given != "":
		return layout{}, fmt.Errorf("data.csv.delimiter takes one character or tab, not %q", given)
	}
	var best sample
	for _, delimiter := range candidates {
		if s := sampleOf(start, delimiter); best.records == nil || s.beats(best) {
			best = s
		}
	}
	return best.layout(start, options.Skip == nil)
}

// A sample is a file's first records under one delimiter.
type sample struct {
	delimiter rune
	records   []sampled
	// width is the commonest number of fields, and agreeing how many records have it.
	width, agreeing int
}

type sampled struct {
	fields []string
	// line is where the record starts, from 1, and end the offset after it.
	line, end int
}

func (r sampled) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.fields), func(field string) bool { return field == "" }))
}

func sampleOf(start chunk, delimiter rune) sample {
	s := sample{delimiter: delimiter}
	r := newReader(start.text, delimiter)
	r.ReuseRecord, r.LazyQuotes = false, true // bad quotes get their message later
	widths := map[int]int{}
	for len(s.records) < 100 {
		fields, err := r.Read()
		if err != nil {
			break
		}
		if line, _ := r.FieldPos(0); trim(fields) > 0 {
			s.records = append(s.records, sampled{fields, line, int(r.InputOffset())})
			if widths[len(fields)]++; widths[len(fields)] > s.agreeing {
				s.width, s.agreeing = len(fields), widths[len(fields)]
			}
		}
	}
	return s
}

func (s sample) beats(other sample) bool {
	switch {
	case (s.width > 1) != (other.width > 1):
		return s.width > 1
	case s.width > 1 && s.agreeing != other.agreeing:
		return s.agreeing > other.agreeing
	}
	return s.width > other.width || s.width == 1 && s.delimiter == ','
}

// layout finds the header. Above it may be titles: comments, or lines that
// fill at most two cells and at most half as many as the table's rows do.
func (s sample) layout(start chunk, skipTitles bool) (layout, error) {
	if len(s.records) == 0 {
		return layout{}, errors.New("it is empty")
	}
	// A spreadsheet pads every line to its widest, so count only the cells that most lines fill.
	filled := make([]int, len(s.records))
	for i, r := range s.records {
		filled[i] = r.filled()
	}
	usual := slices.Sorted(slices.Values(filled))[len(filled)/2]
	isTitle := func(r sampled) bool {
		comment := strings.HasPrefix(r.fields[0], "#") && len(r.fields) != s.width
		return skipTitles && (comment || r.filled() <= 2 && 2*r.filled() <= usual && r.fields[0] != "")
	}
	header := s.records[max(0, slices.IndexFunc(s.records, func(r sampled) bool { return !isTitle(r) }))]
	l := layout{delimiter: s.delimiter, header: header.fields, skipped: start.line + header.line - 2, body: start.after(header.end)}
	for len(l.header) > s.width && l.header[len(l.header)-1] == "" {
		l.header = l.header[:len(l.header)-1]
	}
	if !slices.ContainsFunc(l.header, isName) && !isSequence(l.header) {
		return l, fmt.Errorf("line %d holds numbers where the columns' names should be; add a header", l.skipped+1)
	}
	return l, nil
}

func isName(field string) bool { return field != "" && !looksNumeric(field) }

// isSequence recognises the names 0, 1, 2 … that pandas gives to unnamed columns.
func isSequence(header []string) bool {
	for j, name := range slices.DeleteFunc(slices.Clone(header), func(name string) bool { return name == "" }) {
		if name != strconv.Itoa(j) {
			return false
		}
	}
	return true
}

func (f *csvFile) describe() string {
	parts := []string{"CSV"}
	if name, known := delimiterNames[f.delimiter]; f.delimiter != ',' {
		if !known {
			name = strconv.QuoteRune(f.delimiter)
		}
		parts = append(parts, "separated by "+name)
	}
	if f.decimal == "," {
		parts = append(parts, "with decimal commas")
	}
	if f.skipped > 0 {
		parts = append(parts, "after "+words.Count(f.skipped, "line")+" above the header")
	}
	return strings.Join(parts, ", ")
}
