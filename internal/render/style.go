package render

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

var assetTypes = map[string]string{
	".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf",
	".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp",
}

// style reads a stylesheet, without its comments, and embeds the fonts and pictures that it names.
func (f *folder) style(name string) string {
	s := f.inline(name)
	var out strings.Builder
	for at := 0; at < len(s.text); {
		rest := s.text[at:]
		part, length := rest[:1], 1
		if found := nextPart(rest); found != nil {
			part, length = found[0], len(found[0])
			switch address := found[1] + found[2] + found[3]; {
			case part == "@import" || strings.Contains(address, "//") && !strings.HasPrefix(address, "data:"):
				f.fault(s, at, "a report makes no request; put the font or picture in %s, and name it as url(FILE)", f.dir)
			case address != "" && address[0] != '#' && !strings.HasPrefix(address, "data:"):
				part = "url(" + f.asset(s, at, path.Clean(address)) + ")"
			}
		} else if strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/") {
			_, after, _ := strings.Cut(rest[2:], "*/")
			part, length = "", len(rest)-len(strings.TrimLeft(after, cssSpace))
		} else if strings.IndexByte(cssSpace, rest[0]) >= 0 {
			part, length = " ", len(rest)-len(strings.TrimLeft(rest, cssSpace))
		} else if plain := strings.IndexAny(rest, `@"'u/`+cssSpace); plain > 0 {
			part, length = rest[:plain], plain
		}
		out.WriteString(part)
		at += length
	}
	return out.String()
}

const cssSpace = " \t\n\f\r"

var cssPart = lazy.Regexp(`^(?:url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)|@import|"[^"\n]*"|'[^'\n]*')`)

// nextPart matches an address, an import or a string at the start of a text. The pattern is too slow to try everywhere.
func nextPart(text string) []string {
	if strings.IndexByte(`@"'`, text[0]) < 0 && !strings.HasPrefix(text, "url(") {
		return nil
	}
	return cssPart().FindStringSubmatch(text)
}

func (f *folder) asset(s source, offset int, name string) string {
	top, _, _ := strings.Cut(name, "/")
	delete(f.unused, top)
	mediaType := assetTypes[strings.ToLower(path.Ext(name))]
	if mediaType == "" {
		f.fault(s, offset, "%s is not a font or a picture: %s", name, words.Or(slices.Sorted(maps.Keys(assetTypes))))
		return ""
	}
	content, err := fs.ReadFile(f.files, name)
	if err != nil {
		f.fault(s, offset, "%s has no file %s", f.dir, name)
	}
	return dataURI(mediaType, content)
}
