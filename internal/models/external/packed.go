package external

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"slices"

	"dossier/model"
	"dossier/table"
)

// Python and R take longer to read and write numbers than most models do to predict. So the adapters and Dossier
// pack them, a column at a time: little-endian doubles in hexadecimal, which no system's text mode changes.

func appendPacked(out []byte, numbers []float64) []byte {
	doubles, _ := binary.Append(nil, binary.LittleEndian, numbers) // numbers always encode
	return hex.AppendEncode(out, doubles)
}

// encodeForPython writes {"names": […], "columns": […]}, where a column is packed if it has numbers, and else a list.
func encodeForPython(rows *table.Table) []byte {
	names, _ := json.Marshal(rows.Names()) // strings always encode
	out := fmt.Appendf(nil, `{"names":%s,"columns":[`, names)
	for _, c := range rows.Columns {
		if c.Kind == table.Number {
			out = append(appendPacked(append(out, '"'), c.Numbers), `",`...)
			continue
		}
		out = append(out, '[')
		for row := range c.Len() {
			out = append(c.At(row).AppendJSON(out), ',')
		}
		out = append(out[:len(out)-1], "],"...)
	}
	return append(out[:len(out)-1], "]}"...)
}

// encodeForR needs no package to read. Its first line has the number of rows and then, after a tab each, the
// columns' kinds, names and levels. The second has their packed numbers, which for text are places among the levels.
func encodeForR(rows *table.Table) []byte {
	head, body := fmt.Append(nil, rows.Len()), []byte("\n")
	for _, c := range rows.Columns {
		head = fmt.Appendf(head, "\t%s =%s", [...]string{table.Number: "number", table.Text: "text", table.Flag: "flag"}[c.Kind], url.PathEscape(c.Name))
		if c.Kind == table.Text {
			c = c.Categorical()
			for _, level := range c.Levels {
				head = append(append(head, " ="...), url.PathEscape(level)...)
			}
		}
		body = appendPacked(body, c.Numbers)
	}
	return append(head, body...)
}

// parsePacked reads {"packed": [OUTPUT, …]}. An adapter gives what is not numbers as a program would.
func parsePacked(reply []byte, rows int, classes []string) (p model.Predictions, _ error) {
	var decoded struct{ Packed []string }
	if json.Unmarshal(reply, &decoded) != nil || len(decoded.Packed) == 0 {
		return parseReply(reply, rows, classes)
	}
	for _, output := range decoded.Packed {
		doubles, err := hex.DecodeString(output)
		if err != nil {
			return nil, err
		} else if len(doubles) != 8*rows {
			return nil, errCount(len(doubles)/8, rows)
		}
		numbers := make([]float64, rows)
		_, _ = binary.Decode(doubles, binary.LittleEndian, numbers) // there are enough
		if slices.ContainsFunc(numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			return nil, errNotFinite
		}
		p = append(p, numbers)
	}
	return p, nil
}
