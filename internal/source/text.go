package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"dossier/internal/files"
	"dossier/internal/lazy"
	"dossier/internal/words"
)

// A textFile is CSV or JSON Lines, as it is stored.
type textFile struct {
	content  *io.SectionReader
	gzipped  bool
	encoding transform.Transformer
}

// open returns the text from the given line on.
func (t textFile) open(line int) (io.Reader, error) {
	var stream io.Reader = bufio.NewReaderSize(io.NewSectionReader(t.content, 0, t.content.Size()), 1<<16)
	if t.gzipped {
		packed := &meter{Reader: stream}
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errPacking, err)
		}
		stream = &meter{Reader: unpacking{unpacked}, packed: packed}
	}
	text := bufio.NewReader(files.Decode(stream, t.encoding))
	for line > 1 {
		if _, err := text.ReadSlice('\n'); err == nil {
			line--
		} else if errors.Is(err, io.EOF) {
			break
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
	return text, nil
}

// length guesses that of the text. A gzip file ends with it, if it has one member and that is under 4 GiB.
func (t textFile) length() int64 {
	size := t.content.Size()
	if !t.gzipped {
		return size
	}
	var end [4]byte
	_, _ = t.content.ReadAt(end[:], size-4) // reading the file reports any fault
	return min(int64(binary.LittleEndian.Uint32(end[:])), 20*size)
}

var errPacking = errors.New("the compressed file is damaged or cut short")

// Unpacking explains the errors of a decompressor.
type unpacking struct{ io.Reader }

func (u unpacking) Read(buffer []byte) (int, error) {
	n, err := u.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: %w", errPacking, err)
	}
	return n, err
}

// head returns the first chunk from the given line on.
func (t textFile) head(line int) (c chunk, err error) {
	stream, err := t.open(line)
	if err == nil {
		err = (&cutter{stream: stream, cut: wholeLines, line: line}).next(&c)
	}
	if errors.Is(err, io.EOF) {
		return c, errEmpty
	}
	return c, err
}

var (
	errEmpty   = errors.New("it is empty")
	jsonObject = lazy.Regexp(`^\s*(//.*\s*)?\{\s*["}']`)
	jsonList   = lazy.Regexp(`^\s*\[\s*[{\[]`)
)

func (r *reader) readText(ctx context.Context, content *io.SectionReader, gzipped bool) (*File, error) {
	t, format := textFile{content: content, gzipped: gzipped}, "CSV"
	if name := r.CSV.Encoding; name != "" {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("%s.csv.encoding: unknown encoding %q; try utf-8, windows-1252 or shift_jis", r.Key, name)
		}
		t.encoding = encoding.NewDecoder()
	}
	if r.CSV.Thousands != "" && r.CSV.Thousands == r.CSV.Decimal {
		return nil, fmt.Errorf("%s.csv.thousands and %[1]s.csv.decimal must differ", r.Key)
	}
	start := 1
	if r.CSV.Skip != nil {
		start += *r.CSV.Skip
	}
	head, err := t.head(start)
	if err == nil {
		err = checkText(head, r.Key)
	}
	if err != nil {
		return nil, err
	}
	f := &recordFile{reader: r, open: func() (io.Reader, int, error) {
		stream, err := t.open(start)
		return stream, start, err
	}}
	f.length = t.length()
	scan := f.scan
	switch {
	case jsonList().Match(head.text):
		return nil, errors.New(`it is one JSON list, and not JSON Lines; write one object on each line, as pandas does with to_json(orient="records", lines=True)`)
	case bytes.HasPrefix(head.text, []byte("```")):
		return nil, fmt.Errorf("line %d is a Markdown code fence; remove it, and the one at the end", start)
	case jsonObject().Match(head.text):
		format = "JSON Lines"
		scan, err = f.layOutObjects(head)
	default:
		head, err = f.layOutCSV(head)
		start, format = head.line, format+f.describeDelimiter()+f.describeTitles()
	}
	if err != nil {
		return nil, err
	} else if gzipped {
		format = "Gzipped " + format
	}
	f.guess(head)
	return r.read(ctx, scan, format)
}

// layOutCSV finds the delimiter and the header, and returns the head from the header on.
// The best delimiter gives the table's width to the most records, and then the most columns.
func (f *recordFile) layOutCSV(head chunk) (chunk, error) {
	candidates := []string{"\t", ";", ",", "|"}
	if first, _, _ := bytes.Cut(head.text, newline); len(first) == 5 && bytes.HasPrefix(first, []byte("sep=")) && first[4] != '"' {
		candidates, head = []string{string(first[4:])}, head.from(head.line+1) // Excel's hint
	}
	switch given := f.CSV.Delimiter; {
	case given == "tab" || given == `\t`:
		candidates = []string{"\t"}
	case utf8.RuneCountInString(given) == 1 && !strings.ContainsAny(given, "\"\r\n"):
		candidates = []string{given}
	case given != "":
		return head, fmt.Errorf("%s.csv.delimiter takes one character or tab, not %q", f.Key, given)
	}
	var best preview
	for _, delimiter := range candidates {
		p := previewOf(delimited{delimiter: []byte(delimiter), lenient: true}, head, 0)
		if errors.Is(p.fault, errTooWide) {
			return head, p.fault
		} else if best.records == nil || p.beats(best) || max(p.width, best.width) == 1 && delimiter == "," {
			best, f.delimiter = p, delimiter
		}
	}
	f.syntax = delimited{delimiter: []byte(f.delimiter), key: f.Key}
	err := f.findHeader(best)
	return head.from(f.headerLine), err
}

func (c chunk) from(line int) chunk {
	for ; c.line < line; c.line++ {
		_, c.text, _ = bytes.Cut(c.text, newline)
	}
	return c
}

var delimiterNames = map[string]string{";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}

func (f *recordFile) describeDelimiter() string {
	if f.delimiter == "," {
		return ""
	}
	return ", separated by " + cmp.Or(delimiterNames[f.delimiter], strconv.Quote(f.delimiter))
}

func (f *recordFile) describeTitles() string {
	if f.headerLine <= 1 {
		return ""
	}
	return ", after " + words.Count(f.headerLine-1, f.unit) + " above the header"
}
