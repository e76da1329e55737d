package database

import (
	"errors"
	"slices"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/query"
	"dossier/table"
)

// token matches what must be passed over whole: comments, texts and quoted names; then casts, params, words, and single signs.
var token = lazy.Regexp(`(?s)--[^\n]*|/\*.*?\*/|\b[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|"(?:[^"]|"")*"|\$\$.*?\$\$|\$[a-zA-Z_]\w*\$.*?\$[a-zA-Z_]\w*\$|::|\|/|\B:[A-Za-z_]\w*|[\pL\pN_]+|.`)

func isBlank(token string) bool {
	return strings.TrimSpace(token) == "" || strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*")
}

// bind splits the spec's SQL into tokens, with a literal for each :name. What it gives is safe between brackets.
func (d *dialect) bind(text string, params query.Params) ([]string, error) {
	tokens, depth := token().FindAllString(text, -1), 0
	for n := len(tokens); n > 0 && (isBlank(tokens[n-1]) || tokens[n-1] == ";"); n-- {
		tokens = tokens[:n-1]
	}
	for i, t := range tokens {
		switch {
		case t == "(":
			depth++
		case t == ")":
			depth--
		case len(t) > 1 && t[0] == ':' && t != "::":
			value, err := params(t[1:])
			if err != nil {
				return nil, &query.Error{Word: t, Message: err.Error()}
			}
			// Brackets keep the literal from joining what stands beside it. DATE '…' and LIMIT take none.
			if tokens[i] = " " + d.literal(value) + " "; value.Number < 0 {
				tokens[i] = "(" + tokens[i] + ")"
			}
		}
		// After a quote that is left open, a param's text would be read as SQL.
		if t == ";" || t == "'" || t == `"` || depth < 0 {
			return nil, &query.Error{Word: t, Message: "this must be one statement, with its brackets and quotes in pairs"}
		}
	}
	if len(tokens) == 0 {
		return nil, errors.New("there is no SQL here")
	}
	return tokens, nil
}

func (d *dialect) literal(v table.Value) string {
	if v.Kind == table.Text {
		return d.quote(v.Text)
	}
	return v.String()
}

// expression prepares one of derive or where, and lists the columns that it reads. As with
// files, / never truncates, and a column's name may be written in any case without quotes.
func (r *Rows) expression(text string, params query.Params) (sql string, reads []string, err error) {
	tokens, err := r.bind(text, params)
	for i, t := range tokens {
		named := func(c Column) bool { return t == identifier(c.Name) || t == c.Name }
		j := slices.IndexFunc(r.Columns, named)
		if j < 0 {
			j = slices.IndexFunc(r.Columns, func(c Column) bool { return strings.EqualFold(t, c.Name) || strings.EqualFold(t, identifier(c.Name)) })
		}
		switch calls := i+1 < len(tokens) && tokens[i+1] == "("; {
		case t == "/":
			tokens[i] = " * " + number(1) + " / "
		case j >= 0 && !calls && (t[0] < '0' || t[0] > '9'):
			name := r.Columns[j].Name
			// A name in lower case needs no quotes, and so may still be a keyword, such as date.
			if reads = append(reads, name); r.dialect == postgres && name != strings.ToLower(name) {
				tokens[i] = identifier(name)
			}
		}
	}
	return "(" + strings.Join(tokens, "") + ")", reads, err
}
