package source

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"dossier/table"
)

// A Reading is how a column was understood.
type Reading struct {
	method
	// Note says what was done to the fields, beyond the obvious.
	Note string
	// Zoned is whether its times had offsets, and so were converted to UTC.
	Zoned bool
	Respelling
	// shown has the decimal mark or the order of day and month, if the column settles it.
	shown traits
	// symbol is its numbers' currency or percent sign, and bare whether any is not zero and no percentage.
	symbol string
	bare   bool
}

// A method is what it takes to turn a column's fields into values.
type method struct {
	kind                            table.Kind
	comma, dates, monthFirst, clock bool
	// witness is a text column's first word. Every batch has it as a level, so that SQL takes none for a column of codes.
	witness string
}

// Dates reports whether the column holds dates, as ISO text.
func (r Reading) Dates() bool { return r.dates }

// settle chooses a column's reading by its evidence. A column in doubt is text, as written.
func (r *reader) settle(c *column) (Reading, Doubt) {
	e, text := &c.seen, Reading{kind: table.Text, witness: c.seen.with(word).text}
	like, matched := r.Like[c.name]
	asWritten := r.AsWritten != nil && r.AsWritten(c.name)
	var reading Reading
	var doubt string
	switch {
	case e.has(nested):
		return Reading{}, Doubt{Message: fmt.Sprintf("column %q holds lists, records or another type that is neither number nor text; leave it out with data.drop", c.name)}
	case r.unit == "" && bits.OnesCount32(uint32(e.traits&(stored|number|flag|date))) > 1 && !e.has(word):
		doubt = fmt.Sprintf("column %q is not of one type in all the files; write them alike%s", c.name, orCategory)
	case e.has(stored):
		reading = text
	case e.values == 0:
	case e.has(failure):
		doubt = r.has(c, failure, ", which a spreadsheet failed to compute; recalculate and save it, or list that in "+r.Key+".csv.missing if it means a gap")
	case matched && like.kind == table.Text && !like.dates:
		reading = text
	case e.numbers == e.values && !e.has(code) && (!asWritten || !e.has(dress|comma|openComma)):
		reading, doubt = r.settleNumbers(c, like)
	case e.dates == e.values && (!asWritten && !slices.Contains(r.DatesAsWritten, c.name) || r.unit == ""):
		reading, doubt = r.settleDates(c, like.shown)
	case e.traits == flag:
		reading.kind = table.Flag
	default:
		reading, doubt = text, r.stray(c)
	}
	if doubt != "" {
		return text, Doubt{doubt, true}
	}
	return reading, Doubt{}
}

// has starts a message about the first field with a trait.
func (r *reader) has(c *column, t traits, rest string) string {
	return r.about(c, c.seen.with(t)) + rest
}

func (r *reader) about(c *column, s sighting) string {
	if r.unit == "" {
		return fmt.Sprintf("in the folders' names, column %q has %s", c.name, cite(s.text))
	}
	return fmt.Sprintf("%s %d: column %q has %s", r.unit, s.line, c.name, cite(s.text))
}

// clash starts a message about two fields that cannot both be right.
func (r *reader) clash(c *column, a, b sighting, rest string) string {
	if a.line > b.line {
		a, b = b, a
	}
	if r.unit == "" {
		return r.about(c, b) + " and " + cite(a.text) + rest
	}
	return fmt.Sprintf("%s, but %s %d has %s%s", r.about(c, b), r.unit, a.line, cite(a.text), rest)
}

const orCategory = ", or list the column in data.categorical"

func (r *reader) settleNumbers(c *column, like Reading) (reading Reading, doubt string) {
	e, given, key := &c.seen, r.givenMark(), r.Key+".csv.decimal"
	mark := e.traits & (point | comma)
	if reading.bare = e.has(bare); len(e.signs) > 0 {
		reading.symbol = e.signs[0].symbol
	}
	switch habit := r.habit; {
	case len(e.signs) > 1:
		return reading, r.clash(c, e.signs[0].sighting, e.signs[1].sighting, "; convert them to one currency or unit"+orCategory)
	case e.has(percent) && e.has(bare):
		return reading, r.clash(c, e.with(percent), e.with(bare), "; give all of them a percent sign or none"+orCategory)
	case e.has(percent) && like.bare || e.has(bare) && like.symbol == "%":
		return reading, r.has(c, percent|bare, "; give it a percent sign in both this file and the data, or in neither")
	case reading.symbol != "" && like.symbol != "" && reading.symbol != like.symbol:
		return reading, r.has(c, currency|percent, ", but the data has "+like.symbol+"; convert them to one currency or unit")
	case given != 0 && mark.has(^given):
		return reading, r.has(c, mark&^given, ", which does not fit "+key+" or thousands; correct one of them"+orCategory)
	case given != 0:
		mark = given
	case mark == point|comma:
		return reading, r.clash(c, e.with(point), e.with(comma), ", with another decimal mark; write them alike"+orCategory)
	case mark == comma && habit.has(point) && like.shown != comma:
		return reading, r.has(c, comma, ", though other columns have decimal points; write them alike"+orCategory)
	case mark != 0 || !e.has(openPoint|openComma):
	case like.shown != 0:
		mark = like.shown
	case habit == point || habit == comma && (r.delimiter != "," || !e.has(openPoint)):
		mark = habit
	case e.has(openComma) || e.has(currency) || habit != 0 || r.delimiter == ";":
		return reading, r.has(c, openComma|openPoint, fmt.Sprintf(`, in which the mark may be a decimal one or stand between thousands; set %s to "." or ","%s`, key, orCategory))
	}
	reading.comma, reading.shown = mark == comma && e.has(comma|openComma|openPoint), mark
	separated := grouped | map[traits]traits{comma: openPoint, point: openComma}[mark]
	reading.Respelling = Respelling{cmp.Or(e.with(percent).text, e.with(dress|separated).text), e.has(dress | separated), e.has(percent) || reading.comma}
	reading.Note = notes(map[string]bool{
		"thousands separators removed":       e.has(separated),
		"percentages read as fractions":      e.has(percent),
		"currency sign removed":              e.has(currency),
		"accounting signs read as negatives": e.has(accounting),
	})
	return reading, ""
}

// givenMark returns the decimal mark that the options settle, or 0.
func (r *reader) givenMark() traits {
	switch {
	case r.CSV.Decimal == "," || r.CSV.Thousands == ".":
		return comma
	case r.CSV.Decimal == "." || r.CSV.Thousands == ",":
		return point
	}
	return 0
}

func (r *reader) settleDates(c *column, like traits) (reading Reading, doubt string) {
	e, key := &c.seen, r.Key+".csv.dates"
	order, given := e.traits&(dayFirst|monthFirst), map[string]traits{"dmy": dayFirst, "mdy": monthFirst}[r.CSV.Dates]
	switch {
	case order == dayFirst|monthFirst:
		return reading, r.clash(c, e.with(dayFirst), e.with(monthFirst), ", with day and month the other way round; write them alike"+orCategory)
	case given != 0 && order.has(^given):
		return reading, r.has(c, order, ", which does not fit "+key+": "+r.CSV.Dates)
	case order != 0 || !e.has(openDate):
	case given != 0:
		order = given
	case like != 0:
		order = like
	default:
		return reading, r.has(c, openDate, ", and no date shows whether the day or the month comes first; set "+key+" to dmy or mdy, or save dates written year first")
	}
	if order == monthFirst && e.has(overTwelve) {
		return reading, r.has(c, overTwelve, ", which cannot start with the month, as the other dates or "+key+" would have it; write them alike"+orCategory)
	}
	reading = Reading{kind: table.Text, dates: true, monthFirst: order == monthFirst, clock: e.has(clock) || r.Like[c.name].clock, shown: order, Zoned: e.has(zoned)}
	reading.Respelling = Respelling{e.with(respelt).text, e.has(reordered | zoned), true}
	reading.Note = notes(map[string]bool{
		"dates read day first":                 order == dayFirst,
		"dates read month first":               order == monthFirst,
		"times converted to UTC":               e.has(zoned),
		"two-digit years read as 1969 to 2068": e.has(shortYear),
	})
	return reading, ""
}

func notes(applies map[string]bool) string {
	var all []string
	for note, applies := range applies {
		if applies {
			all = append(all, note)
		}
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

// stray says why a text column seems meant to be numbers or dates, or returns "".
func (r *reader) stray(c *column) string {
	e, remedy := &c.seen, "; correct it, list it in "+r.Key+".csv.missing if it means a gap"+orCategory
	switch others := e.values - e.numbers; {
	case others > 0 && (e.numbers >= others || len(e.someWords) <= 2 && len(e.someNumbers) == few):
		if e.with(word|flag|date).line < e.with(number).line {
			remedy += "; if the header has several rows, keep one, and pass over those above it with " + r.Key + ".csv.skip"
		}
		return r.has(c, word|flag|date, " among numbers"+remedy)
	case e.has(code) && e.has(point|comma|percent|currency):
		return r.has(c, code, ", which looks like a code, among numbers"+remedy)
	case 2*e.dates > e.values && e.dates < e.values:
		return r.has(c, word|flag|number, " among dates"+remedy)
	case 2*e.measures > e.values && len(e.signs) == 1 && len(e.someWords) == few:
		return r.has(c, measure, ", a number with a unit; move the unit to the header"+orCategory)
	}
	return ""
}
