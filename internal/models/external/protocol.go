package external

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"dossier/internal/lazy"
	"dossier/internal/models/saved"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/model"
	"dossier/table"
)

// encodeSplit writes rows as {"columns": […], "data": [[…], …]}, on one line.
func encodeSplit(rows *table.Table) []byte {
	names, _ := json.Marshal(rows.Names()) // strings always encode
	out := fmt.Appendf(nil, `{"columns":%s,"data":[`, names)
	for row := range rows.Len() {
		out = append(out, '[')
		for _, c := range rows.Columns {
			out = append(c.At(row).AppendJSON(out), ',')
		}
		out = append(out[:len(out)-1], "],"...)
	}
	return append(out[:len(out)-1], "]}"...)
}

// notNumber matches what Python's json writes for numbers that JSON lacks.
var notNumber = lazy.Regexp(`([\[,:]\s*)(NaN|-?Infinity)`)

// parseReply reads {"predictions": […]}, or just the list.
func parseReply(reply []byte, rows int, classes []string) (model.Predictions, error) {
	if reply = bytes.TrimSpace(reply); bytes.HasPrefix(reply, []byte("[")) {
		reply = slices.Concat([]byte(`{"predictions":`), reply, []byte("}"))
	}
	if bytes.ContainsAny(reply, "NI") {
		reply = notNumber().ReplaceAll(reply, []byte("${1}null"))
	}
	var decoded struct {
		Predictions []json.RawMessage
		Error       string
	}
	switch err := json.Unmarshal(reply, &decoded); {
	case decoded.Error != "":
		return nil, errors.New(decoded.Error)
	case err != nil || decoded.Predictions == nil:
		return nil, fmt.Errorf(`its reply is not {"predictions": […]} but %.200q`, reply)
	case len(decoded.Predictions) != rows:
		return nil, errCount(len(decoded.Predictions), rows)
	}
	var p model.Predictions
	for row, raw := range decoded.Predictions {
		entries, err := entriesOf(raw, classes)
		if err != nil {
			return nil, err
		}
		if row == 0 {
			p = num.Matrix[float64](len(entries), rows)
		}
		if len(entries) != len(p) || len(p) == 0 {
			return nil, fmt.Errorf("it gave %d numbers for one row, and %d for another", len(p), len(entries))
		}
		for output, entry := range entries {
			x, err := strconv.ParseFloat(string(entry), 64)
			if string(entry) == "null" || math.IsInf(x, 0) {
				return nil, errNotFinite
			} else if err != nil {
				return nil, fmt.Errorf("it gave %.50s for a row, where a number is needed; %s", entry, LabelsHint)
			}
			p[output][row] = x
		}
	}
	return p, nil
}

var errNotFinite = errors.New("it gave NaN, null or infinity for a row, where a number is needed")

func errCount(predictions, rows int) error {
	return fmt.Errorf("it gave %s for %s", words.Count(predictions, "prediction"), words.Count(rows, "row"))
}

// LabelsHint tells how to get probabilities from a classifier that gives labels.
const LabelsHint = `a classifier must give probabilities, not labels: in MLflow, save it with pyfunc_predict_fn="predict_proba"`

// entriesOf returns a row's numbers: one, a list, or an object with one key or one per class.
func entriesOf(raw json.RawMessage, classes []string) (entries []json.RawMessage, err error) {
	switch raw[0] {
	case '[':
		return entries, json.Unmarshal(raw, &entries)
	case '{':
		var object map[string]json.RawMessage
		if err := json.Unmarshal(raw, &object); err != nil || len(object) == 1 {
			return slices.Collect(maps.Values(object)), err
		}
		keys := slices.Sorted(maps.Keys(object))
		labels := saved.NewLabels(keys)
		for position, class := range classes {
			i := labels.Index(class)
			if i < 0 {
				i = labels.Index(strconv.Itoa(position))
			}
			if i >= 0 {
				entries = append(entries, object[keys[i]])
			}
		}
		if len(entries) != len(keys) {
			return nil, fmt.Errorf("it gave an object with the keys %s for a row, and those are not the classes", words.Some(keys, 5))
		}
		return entries, nil
	}
	return []json.RawMessage{raw}, nil
}
