package query

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dossier/internal/check"
	"dossier/table"
)

func TestAJoinFindsWhatAScanDoes(t *testing.T) {
	numbers := []table.Value{table.NumberValue(7), table.NumberValue(0), table.NumberValue(math.Copysign(0, -1)), table.NumberValue(1.5), table.NumberValue(math.NaN())}
	codes := []table.Value{table.TextValue("07"), table.TextValue("00"), table.TextValue("12"), table.TextValue("")}
	texts := []table.Value{table.TextValue("7"), table.TextValue("7.0"), table.TextValue("1.5"), table.TextValue("a"), table.TextValue("A"), table.TextValue("a "), table.TextValue("NaN")}
	rapid.Check(t, func(r *rapid.T) {
		var sources []Source
		for _, name := range []string{"a", "b"} {
			pool := rapid.SampledFrom([][]table.Value{numbers, codes, texts, append(texts, numbers...)}).Draw(r, "kind")
			sources = append(sources, Source{Name: name, Table: table.New(table.Values("k", rapid.SliceOfN(rapid.SampledFrom(pool), 1, 12).Draw(r, name)))})
		}
		condition := rapid.SampledFrom([]string{"a.k = b.k", "a.k IS b.k", "a.k = b.k COLLATE NOCASE", "a.k = b.k COLLATE RTRIM", "a.k = b.k + 0"}).Draw(r, "condition")
		join := rapid.SampledFrom([]string{"JOIN", "LEFT JOIN", "FULL JOIN"}).Draw(r, "join")
		pairs := func(on string) string {
			result, err := Select(t.Context(), sources, "SELECT a.rowid AS i, b.rowid AS j FROM a "+join+" b ON "+on+" ORDER BY 1, 2", params)
			check.OK(r, err)
			text, err := json.Marshal(result)
			check.OK(r, err)
			return string(text)
		}
		check.Equal(r, "pairs", pairs(condition), pairs("iif("+condition+", 1, 0)"))
	})
}

func TestComparisonsWithConstantsKeepWhatAScanDoes(t *testing.T) {
	number, text := table.NumberValue, table.TextValue
	pools := [][]table.Value{
		{number(7), number(0), number(-1.5), number(1 << 53), number(math.Inf(1)), number(math.NaN())},
		{text("07"), text("00"), text("12"), text("")},
		{text("7"), text("7.0"), text("a"), text("A"), text("a "), text("")},
		{table.FlagValue(true), table.FlagValue(false), text("")},
		{number(7), text("7"), text("a")},
	}
	rapid.Check(t, func(r *rapid.T) {
		var sources []Source
		for _, name := range []string{"a", "b"} {
			sources = append(sources, Source{Name: name, Table: table.New(table.Values("k", rapid.SliceOfN(rapid.SampledFrom(rapid.SampledFrom(pools).Draw(r, "kind")), 1, 12).Draw(r, name)))})
		}
		pick := func(words ...string) string { return rapid.SampledFrom(words).Draw(r, "word") }
		for range 5 {
			test := pick("a.k", "b.k") + pick(" = ", " = ", " < ", " <= ", " > ", " >= ", " <> ", " BETWEEN -2 AND ") +
				pick("7", "0", "-1.5", "9007199254740993", "'7'", "'a'", "'A' COLLATE NOCASE", "'a' COLLATE RTRIM", "NULL", "''", "true")
			from := " FROM a " + pick("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN") + " b ON " + pick("", "a.rowid <= b.rowid AND ", "a.rowid = b.rowid WHERE ", "a.rowid = 1 OR ")
			pairs := func(condition string) string {
				result, err := Select(t.Context(), sources, "SELECT a.rowid AS i, b.rowid AS j"+from+condition+" ORDER BY 1, 2", params)
				if err != nil {
					return err.Error()
				}
				text, err := json.Marshal(result)
				check.OK(r, err)
				return string(text)
			}
			check.Equal(r, from+test, pairs(test), pairs("iif("+test+", 1, 0)"))
		}
	})
}

func TestGroupsComeAsFromSQLitesOwnSort(t *testing.T) {
	number, text := table.NumberValue, table.TextValue
	pools := [][]table.Value{
		{number(7), number(0), number(math.Copysign(0, -1)), number(-1.5), number(math.Inf(1)), number(math.NaN())},
		{text("07"), text("100"), text("12"), text("")},
		{text("7"), text("10"), text("a"), text("B"), text("b"), text("é"), text("")},
		{table.FlagValue(true), table.FlagValue(false), text("")},
		{number(7), text("7"), text("a")},
	}
	rapid.Check(t, func(r *rapid.T) {
		rows, data := rapid.IntRange(1, 40).Draw(r, "rows"), table.New()
		for _, name := range []string{"a", "b"} {
			data = data.With(table.Values(name, rapid.SliceOfN(rapid.SampledFrom(rapid.SampledFrom(pools).Draw(r, "kind")), rows, rows).Draw(r, name)))
		}
		columns := rapid.SampledFrom([]string{"count(*), group_concat(rowid)", "rowid AS i, max(b)", "count(DISTINCT b), row_number() OVER ()"}).Draw(r, "columns")
		keys := rapid.SampledFrom([]string{"a", "a, b", "b, a", "a COLLATE NOCASE", "a COLLATE BINARY", "a, b IS NULL"}).Draw(r, "keys")
		order := rapid.SampledFrom([]string{"", "ORDER BY a", "ORDER BY a DESC", "ORDER BY a NULLS LAST", "ORDER BY count(*) LIMIT 3", "ORDER BY " + keys}).Draw(r, "order")
		run := func(where string, offered bool) string {
			sql := "SELECT " + columns + " FROM data WHERE " + where + " GROUP BY " + keys + " " + order
			check.Equal(r, "offered", groupsOneTable(sql), offered)
			result, err := Select(t.Context(), []Source{{Name: "data", Table: data}}, sql, params)
			if err != nil {
				return err.Error()
			}
			text, err := json.Marshal(result)
			check.OK(r, err)
			return string(text)
		}
		check.Equal(r, "groups", run("rowid <> 2", true), run("rowid <> (SELECT 2)", false))
	})
}

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

func TestAQueryStopsAtItsLimitOnTime(t *testing.T) {
	defer func(was time.Duration) { patience = was }(patience)
	patience = 200 * time.Millisecond
	_, err := Select(t.Context(), nil, endless+"SELECT count(*) FROM n", params)
	check.Fails(t, err, "ran past its limit")
}

func TestAQueryStopsAtItsLimitOnMemory(t *testing.T) {
	defer func(was int64) { maxMemory = was }(maxMemory)
	maxMemory = 32 << 20
	_, err := Select(t.Context(), nil, endless+"SELECT hex(zeroblob(50000)) || i FROM n ORDER BY 1", params)
	check.Fails(t, err, "more memory than its limit")
}
