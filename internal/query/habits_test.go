package query

import (
	"encoding/json"
	"math"
	"testing"

	"dossier/internal/check"
	"dossier/table"
)

var sales = Source{Name: "data", Table: table.New(
	table.Texts("day", []string{"2024-01-31", "2024-03-01", "2024-03-02"}),
	table.Texts("shop", []string{"a", "a", "b"}),
	table.Texts("town", []string{"Évry", "Évry", "Zürich"}),
	table.Texts("code", []string{"01", "02", "03"}),
	table.Numbers("price", []float64{1.5, 4.5, 6}),
	table.Numbers("qty", []float64{1, math.NaN(), 3}),
)}

func TestWhatSQLiteWouldAnswerWronglyIsRefused(t *testing.T) {
	for sql, fault := range map[string]string{
		"SELECT CAST(day AS DATE) FROM data":             "write date(x)",
		"SELECT cast(town AS string) FROM data":          "no type STRING",
		"SELECT CAST(day AS INTERVAL) FROM data":         "no type INTERVAL",
		"SELECT CAST(price AS DECIMAL(9, 0)) FROM data":  "would not round",
		"SELECT sum(CAST(town AS REAL)) FROM data":       "cannot make a number of 'Évry'",
		"SELECT CAST(substr(code, 3) AS INT) FROM data":  "cannot make a number of ''",
		"SELECT CAST(code || ',200' AS INT) FROM data":   "cannot make a number of '01,200'",
		"SELECT d.day + 1 FROM data d":                   "d.day is text",
		"SELECT max(day) - min(day) FROM data":           "max(day) is text",
		`SELECT 1 + date("day") FROM data`:               "is text",
		"SELECT avg(town) FROM data":                     "avg takes numbers",
		"SELECT round(price, -2) FROM data":              "no negative digits",
		"SELECT price % 2 FROM data":                     "mod(a, b)",
		"SELECT price * 100 || '%' FROM data":            "in brackets",
		"SELECT 1 FROM data WHERE 1 < qty < 2":           "do not chain",
		"SELECT 1 FROM data WHERE qty > 2 & price > 5":   "AND or OR",
		"SELECT strftime(day, '%Y') FROM data":           "strftime('2024-01-31', '%Y') has no value",
		"SELECT date(day, '+1 mnth') FROM data":          "has no value",
		"SELECT stddev(price) FROM data":                 "write stddev_samp(x)",
		"SELECT *, avg(price) FROM data":                 "* has several values",
		"SELECT day + 1 AS day FROM data":                "day is text",
		"SELECT town, avg(price) FROM data":              "town has several values",
		"SELECT price - avg(price) AS gap FROM data; ":   "price has several values",
		"SELECT shop, qty FROM data GROUP BY 1 -- a gap": "qty has several values",
		"WITH t AS (SELECT shop, price / 2 p, count(*) n FROM data GROUP BY shop HAVING n > 1 OR n = 0 ORDER BY 1) SELECT * FROM t": "price / 2 has several values",
	} {
		t.Run(sql, func(t *testing.T) {
			_, err := Select(t.Context(), []Source{sales}, sql, params)
			check.Fails(t, err, fault)
		})
	}
	_, err := Evaluate(t.Context(), sales.Table, "day - '2024-01-01'", params)
	check.Fails(t, err, "day is text")
	_, err = Evaluate(t.Context(), sales.Table, "CAST(CAST(shop AS TEXT) AS REAL)", params)
	check.Fails(t, err, "CAST(nullif(x, 'a') AS REAL)")
}

func TestWhatOnlyLooksLikeThoseIsAnswered(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT upper(town) || lower(town) AS x FROM data LIMIT 1":                                    `[{"x":"ÉVRYévry"}]`,
		"SELECT code + 1 AS x, qty % 2 AS y, 'day + 1' || -1 AS z /* day + 1 */ FROM data LIMIT 1":    `[{"x":2,"y":1,"z":"day + 1-1"}]`,
		"SELECT cast(cast(code AS int)/2 AS real), CAST(code || ' kg' AS REAL) x FROM data LIMIT 1":   `[{"cast(cast(code AS int)/2 AS real)":0.5,"x":1}]`,
		"SELECT CASE WHEN shop = 'c' THEN CAST(shop AS REAL) END AS x FROM data LIMIT 1":              `[{"x":null}]`,
		"SELECT CAST(code AS INT), count(*) n FROM data GROUP BY CAST(code AS INT) LIMIT 1":           `[{"CAST(code AS INT)":1,"n":1}]`,
		"SELECT julianday(max(day)) - julianday(min(day)) AS x FROM data":                             `[{"x":31}]`,
		"SELECT day + 1 AS x FROM (SELECT CAST(strftime('%d', day) AS INT) AS day FROM data) LIMIT 1": `[{"x":32}]`,
		"SELECT town, sum(price) x FROM data GROUP BY shop HAVING shop = 'a'":                         `[{"town":"Évry","x":6}]`,
		"SELECT shop, price FROM data GROUP BY shop HAVING count(*) = 1":                              `[{"shop":"b","price":6}]`,
		"SELECT town, max(price) AS x FROM data":                                                      `[{"town":"Zürich","x":6}]`,
		"SELECT price - avg(price) OVER () AS x FROM data LIMIT 1":                                    `[{"x":-2.5}]`,
		"SELECT max(price, 2) AS x, town FROM data LIMIT 1":                                           `[{"x":2,"town":"Évry"}]`,
		"SELECT substr(day, 1, 7) m, sum(price) / sum(sum(price)) OVER () x FROM data GROUP BY m":     `[{"m":"2024-01","x":0.125},{"m":"2024-03","x":0.875}]`,
		"SELECT count(*) FILTER (WHERE price > 2) / (SELECT sum(price) FROM data) * 6 AS x FROM data": `[{"x":1}]`,
		"SELECT 'all' AS x, count(*) AS n FROM data UNION ALL SELECT town, 0 FROM data LIMIT 2":       `[{"x":"all","n":3},{"x":"Évry","n":0}]`,
		"WITH t(day) AS (SELECT length(day) FROM data) SELECT sum(day) AS x FROM t":                   `[{"x":30}]`,
		"SELECT date(NULL) AS x": `[{"x":null}]`,
	} {
		result, err := Select(t.Context(), []Source{sales}, sql, params)
		check.OK(t, err)
		got, err := json.Marshal(result)
		check.OK(t, err)
		check.Equal(t, sql, string(got), want)
	}
}
