package document

// A Figure is a chart declared over its cell's tables. Fields named after
// columns hold column names.
//
// A panel whose x values are text is drawn on its side, one row per value.
type Figure struct {
	Caption string `json:"caption"`
	// Alt describes the figure to someone who cannot see it.
	Alt    string  `json:"alt"`
	Layers []Layer `json:"layers"`
	XLabel string  `json:"x_label,omitempty"`
	YLabel string  `json:"y_label,omitempty"`
	// Facet makes a panel for each of its values, in the order of the first
	// layer's rows. Panels share the y scale, and each has its own x scale.
	Facet  string `json:"facet,omitempty"`
	Colour Colour `json:"colour,omitzero"`
	// Only keeps the rows with one value in a column.
	Only Match `json:"only,omitzero"`
	// Names has the text to show for a panel's value, or for an x value if there are no panels.
	Names map[string]string `json:"names,omitempty"`
}

// Colour draws a series for each value of a column.
type Colour struct {
	Column string `json:"column"`
	Title  string `json:"title,omitempty"`
	// Ordered picks colours from a ramp instead of distinct hues.
	Ordered bool `json:"ordered,omitempty"`
	// Names has the text to show for a value.
	Names map[string]string `json:"names,omitempty"`
}

// A Match picks the rows with a value in a column.
type Match struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

// A Mark is a way to draw rows.
type Mark string

// The marks.
const (
	// Line joins points with straight segments, and Curve with smooth ones that never overshoot.
	Line  Mark = "line"
	Curve Mark = "curve"
	// Ring circles a point.
	Ring Mark = "ring"
	// Bar runs from zero to y. Over numbers it spans x to XEnd.
	Bar Mark = "bar"
	// Rug puts a tick on the x axis, taller for a larger y.
	Rug Mark = "rug"
	// Rule is a dashed line across the panel at y.
	Rule Mark = "rule"
)

// A Layer draws one table's rows.
type Layer struct {
	Mark  Mark   `json:"mark"`
	Table string `json:"table"`
	X     string `json:"x,omitempty"`
	XEnd  string `json:"x_end,omitempty"`
	Y     string `json:"y"`
	// Low and High bound a bar's whisker.
	Low  string `json:"low,omitempty"`
	High string `json:"high,omitempty"`
	// Faint puts the layer in the background.
	Faint bool `json:"faint,omitempty"`
	// Key explains the layer in the legend.
	Key string `json:"key,omitempty"`
}

// A Listing shows some of a table's columns to the reader.
type Listing struct {
	Table   string  `json:"table"`
	Caption string  `json:"caption"`
	Fields  []Field `json:"fields"`
	// Rows picks the rows to show. Nil means all.
	Rows []int `json:"rows,omitempty"`
	// Folded hides the listing until it is opened.
	Folded bool `json:"folded,omitempty"`
}

// A Field is a column in a listing.
type Field struct {
	Column string `json:"column"`
	Header string `json:"header"`
	Digits Digits `json:"digits,omitempty"`
	// Names has the text to show for a value.
	Names map[string]string `json:"names,omitempty"`
}

// Digits says how a field's numbers are rounded.
type Digits string

// The ways to round. By default, a field's numbers share their decimal places.
const (
	// Separate gives each number its own three significant digits.
	Separate Digits = "separate"
	// Exact does not round.
	Exact Digits = "exact"
)
