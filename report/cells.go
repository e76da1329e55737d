package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dossier/analyses"
	"dossier/internal/spec"
	"dossier/internal/words"
)

// cellSpec has the keys that every cell takes.
type cellSpec struct {
	ID      string  `spec:"id" help:"the cell's name in inline values and in report.json; by default its kind, then kind_2"`
	Title   *string `spec:"title" help:"the heading; an empty one leaves it out"`
	Caption string  `spec:"caption" help:"your own words, put before the caption of the cell's figure or table"`
}

type cell struct {
	cellSpec
	extras
	analysis analyses.Analysis
	options  analyses.Cell
	// name is where the spec names the analysis, and node holds its options.
	name, node *spec.Node
	result     *analyses.Result
}

func (c *cell) scores() bool {
	scorer, ok := c.options.(analyses.Scorer)
	return ok && scorer.Scores()
}

func (j *job) decodeCells() error {
	known := append(Analyses(), j.options.Analyses...)
	var names []string
	for _, a := range known {
		if slices.Contains(names, a.Name) || !validID.MatchString(a.Name) || a.New == nil {
			return fmt.Errorf("the analysis %q needs a plain name of its own, and a New function", a.Name)
		}
		names = append(names, a.Name)
	}
	for _, item := range j.spec.Analyses {
		name, value, ok := item.Entry()
		if !ok {
			item.Errorf("a cell is a name, or a map with one key; start each cell with a dash, and indent its options under its name")
			continue
		}
		i := slices.Index(names, name.Text())
		if i < 0 {
			name.Errorf("%s", words.Unknown("analysis", name.Text(), names))
			continue
		}
		c := &cell{analysis: known[i], options: known[i].New(), name: name, node: value}
		value.Decode(append(c.targets(c.analysis), c.options, &c.cellSpec)...)
		j.cells = append(j.cells, c)
	}
	j.nameCells()
	return nil
}

var validID = regexp.MustCompile(`^[A-Za-z][\w-]{0,63}$`)

// nameCells gives each cell its id. Ids name files too, so they must differ in more than case.
func (j *job) nameCells() {
	taken := map[string]bool{}
	for _, c := range j.cells {
		switch id := strings.ToLower(c.ID); {
		case id == "":
		case !validID.MatchString(id) || id == "params":
			c.node.At("id").Errorf("an id starts with a letter, has up to 64 letters, digits, _ and -, and is not params")
		case taken[id]:
			c.node.At("id").Errorf("another cell has the id %q", c.ID)
		default:
			taken[id] = true
		}
	}
	for _, c := range j.cells {
		id := c.analysis.Name
		for n := 2; c.ID == "" && taken[id]; n++ {
			id = c.analysis.Name + "_" + strconv.Itoa(n)
		}
		c.ID = cmp.Or(c.ID, id)
		taken[strings.ToLower(c.ID)] = true
	}
}

func (j *job) checkCells() {
	for _, c := range j.cells {
		j.fillText(c)
		switch name := c.analysis.Name; {
		case c.analysis.Needs != analyses.Nothing && j.model == nil:
			c.name.Errorf("%s needs a model; add model: {gbm: {}}, or model: {path: FILE}", name)
		case c.analysis.Needs == analyses.Calls && !j.model.Traits().Callable:
			c.name.Errorf("%s needs to call the model, and a column of predictions cannot be called; give the model itself, with path, command or url", name)
		case c.scores() && j.spec.Data.Target == "" && !j.model.Traits().Trained && !j.file.Root.Child("data").Faulty():
			c.name.Errorf("%s needs the true values; add under data: target: COLUMN", name)
		case j.data != nil:
			for _, problem := range c.options.Check(j.data) {
				c.node.At(problem.Path...).Errorf("%s", problem.Message)
			}
		}
	}
}
