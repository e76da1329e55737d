package prose

import (
	"cmp"
	"strconv"
	"strings"

	"dossier/internal/lazy"
)

// notebookRisk matches an address, a footnote's label, two at signs, an escape, a backslash or a dollar sign.
var notebookRisk = lazy.Regexp(`\]\([^)\s]*|\bhttps?://[^\s<>]+|\[\^[^\]\s]+\]:?|\\?@\\?@|\\[[:punct:]\n]|[\\$]`)

// ForNotebook makes our Markdown mean the same in Jupyter, which has no
// footnotes and typesets maths. It looks for maths both in the source and in
// the rendered text, so a delimiter must be an entity in an element of its own.
func ForNotebook(markdown string) string {
	if !strings.ContainsAny(markdown, `$\^@`) {
		return markdown
	}
	s, defined, numbers := surveyOf(markdown), noteLabels(markdown), map[string]int{}
	return rewrite(markdown, notebookRisk(), func(match string, offset int) string {
		switch label := strings.TrimSuffix(match, ":"); {
		case s.inCode(offset):
		case match == "$" || match == `\$`:
			return "<span>&#36;</span>"
		case match == `\` || match == `\\`:
			return "<span>&#92;</span>"
		case strings.ReplaceAll(match, `\`, "") == "@@": // JupyterLab marks the place of a formula as @@0@@, and shows no cell that has another
			return "&#64;<span>&#64;</span>"
		case defined[label]:
			numbers[label] = cmp.Or(numbers[label], len(numbers)+1)
			mark := "<sup>" + strconv.Itoa(numbers[label]) + "</sup>"
			if label != match && (offset == 0 || markdown[offset-1] == '\n') {
				return "\n" + mark
			}
			return mark + match[len(label):]
		case match[0] == ']' || match[0] == 'h':
			return strings.ReplaceAll(match, "$", "%24")
		}
		return match
	})
}
