package report

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

const longestID = 64

var validID = lazy.Regexp(`^[A-Za-z][\w-]*$`)

func isID(word string) bool { return len(word) <= longestID && validID().MatchString(word) }

// nameCells gives each cell its id. Ids name files too, so they must differ in more than case.
func (j *job) nameCells() {
	taken := map[string]bool{}
	for _, c := range j.cells {
		switch id := strings.ToLower(c.ID); {
		case id == "":
		case !isID(id) || id == "params":
			c.node.At("id").Errorf("an id starts with a letter, has up to 64 letters, digits, _ and -, and is not params")
		case taken[id]:
			c.node.At("id").Errorf("another cell has the id %q", c.ID)
		default:
			taken[id] = true
		}
	}
	counts := map[string]int{}
	for _, c := range j.cells {
		kind := c.analysis.Name
		id := kind
		for c.ID == "" && taken[id] {
			counts[kind]++
			id = kind + "_" + strconv.Itoa(counts[kind]+1)
		}
		c.ID = cmp.Or(c.ID, id)
		taken[strings.ToLower(c.ID)] = true
	}
	j.placeCells()
}

// placeCells notes where each cell stands.
func (j *job) placeCells() {
	j.places, j.byID = map[*cell]int{}, map[string][]*cell{}
	for i, c := range j.cells {
		id := strings.ToLower(c.ID)
		j.places[c], j.byID[id] = i, append(j.byID[id], c)
	}
}

// standsAbove reports whether a cell comes before a reader. One that is not on the page stands below all.
func (j *job) standsAbove(c, reader *cell) bool {
	place, onPage := j.places[reader]
	return !onPage || j.places[c] < place
}

func (j *job) cell(id string) (*cell, error) {
	for _, c := range j.byID[strings.ToLower(id)] {
		if c.ID == id {
			return c, nil
		}
	}
	var ids []string
	for _, c := range j.cells {
		ids = append(ids, c.ID)
	}
	return nil, errors.New(words.Unknown("cell", id, ids))
}

func outsideID(r rune) bool {
	return r != '_' && r != '-' && (r < 'a' || r > 'z') && (r < '0' || r > '9')
}

// cellsNamedIn returns, in their order, the cells whose id is a word of a text, or starts one as in ID_TABLE.
func (j *job) cellsNamedIn(text string) (cells []*cell) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), outsideID) {
		for end, mark := range word[:min(len(word), longestID)] + "_" {
			if mark == '_' || mark == '-' {
				cells = append(cells, j.byID[word[:end]]...)
			}
		}
	}
	slices.SortFunc(cells, func(a, b *cell) int { return j.places[a] - j.places[b] })
	return slices.Compact(cells)
}
