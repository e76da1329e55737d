package external

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"

	"dossier/internal/num"
	"dossier/model"
	"dossier/table"
)

// Python takes longer over numbers in JSON than most models do to predict. So its adapter and Dossier pack them,
// a column at a time, as little-endian doubles in base64.

// encodeForPython writes {"names": […], "columns": […]}, where a column is packed if it has numbers, and else a list.
func encodeForPython(rows *table.Table) []byte {
	names, _ := json.Marshal(rows.Names()) // strings always encode
	out := fmt.Appendf(nil, `{"names":%s,"columns":[`, names)
	for _, c := range rows.Columns {
		if c.Kind == table.Number {
			doubles, _ := binary.Append(nil, binary.LittleEndian, c.Numbers) // numbers always encode
			out = append(base64.StdEncoding.AppendEncode(append(out, '"'), doubles), `",`...)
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

// parsePacked reads {"packed": [OUTPUT, …]}. The adapter packs only finite numbers, and answers anything else as a program would.
func parsePacked(reply []byte, rows int, classes []string) (model.Predictions, error) {
	var decoded struct{ Packed [][]byte }
	if json.Unmarshal(reply, &decoded) != nil || len(decoded.Packed) == 0 {
		return parseReply(reply, rows, classes)
	}
	p := num.Matrix[float64](len(decoded.Packed), rows)
	for output, doubles := range decoded.Packed {
		if _, err := binary.Decode(doubles, binary.LittleEndian, p[output]); err != nil {
			return nil, err
		}
	}
	return p, nil
}
