package query

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"dossier/table"
)

// dateFunctions gives the position of each one's first time argument.
var dateFunctions = map[string]int{"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "timediff": 0, "strftime": 1}

// clockWords make a date function read the clock or the machine's time zone.
var clockWords = []string{"now", "subsec", "subsecond", "localtime", "utc"}

// guardDates wraps SQLite's date functions, which are pure unless an argument
// asks for the clock. Only the arguments show that, so an authorizer cannot.
func (s *session) guardDates() error {
	var errs []error
	for name, timeAt := range dateFunctions {
		errs = append(errs, s.db.CreateFunction(name, -1, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, func(ctx sqlite3.Context, args ...sqlite3.Value) {
			value, err := s.builtins.recall(name, args, func() (table.Value, error) { return s.callDate(name, timeAt, args) })
			if err != nil {
				s.refusal, _ = errors.AsType[*Error](err)
				ctx.ResultError(err)
			} else {
				result(ctx, value)
			}
		}))
	}
	return errors.Join(errs...)
}

func (s *session) callDate(name string, timeAt int, args []sqlite3.Value) (table.Value, error) {
	readsClock := len(args) <= timeAt || slices.ContainsFunc(args, func(arg sqlite3.Value) bool {
		return arg.Type() != sqlite3.FLOAT && arg.Type() != sqlite3.INTEGER && slices.Contains(clockWords, strings.ToLower(strings.TrimSpace(arg.Text())))
	})
	if readsClock {
		return table.Value{}, &Error{Message: name + " may not read the clock or the time zone, which differ between builds; pass a date with params instead", Word: name}
	} else if isSerial(args[timeAt:]) {
		return table.Value{}, &Error{Message: name + " was given a number that looks like a spreadsheet's count of days; write such a date as date(x + 2415018.5)", Word: name}
	}
	return s.builtins.call(name, args)
}

// isSerial recognises a lone number that SQLite would take for a Julian day before 4400 BC.
func isSerial(args []sqlite3.Value) bool {
	isNumber := args[0].Type() == sqlite3.FLOAT || args[0].Type() == sqlite3.INTEGER
	return len(args) == 1 && isNumber && args[0].Float() > 0 && args[0].Float() < 100_000
}

// builtins reaches the wrapped functions, through a second database.
type builtins struct {
	db    *sqlite3.Conn
	calls map[string]*sqlite3.Stmt
	// known has the values of some earlier calls, by a key of the name and the arguments.
	known map[string]table.Value
	key   []byte
}

// These bound the memory for known values. A table seldom has more days.
const mostKnown, longestKey = 50_000, 200

// recall returns the value of the same call before, or else computes it.
func (b *builtins) recall(name string, args []sqlite3.Value, compute func() (table.Value, error)) (table.Value, error) {
	b.key = append(b.key[:0], name...)
	for _, arg := range args {
		kind := arg.Type()
		if b.key = append(b.key, byte(kind)); kind == sqlite3.FLOAT || kind == sqlite3.INTEGER {
			b.key = binary.LittleEndian.AppendUint64(b.key, math.Float64bits(arg.Float()))
		} else {
			text := arg.RawText()
			b.key = append(binary.AppendUvarint(b.key, uint64(len(text))), text...)
		}
	}
	value, known := b.known[string(b.key)]
	if known {
		return value, nil
	}
	value, err := compute()
	if err == nil && len(b.known) < mostKnown && len(b.key) <= longestKey {
		b.known[string(b.key)] = value
	}
	return value, err
}

func (b *builtins) call(name string, args []sqlite3.Value) (value table.Value, err error) {
	if value = table.NumberValue(math.NaN()); b.db == nil {
		if b.db, err = sqlite3.Open(":memory:"); err != nil {
			return value, err
		}
		b.calls = map[string]*sqlite3.Stmt{}
	}
	sql := "SELECT " + name + "(?" + strings.Repeat(", ?", len(args)-1) + ")"
	if b.calls[sql] == nil {
		if b.calls[sql], _, err = b.db.Prepare(sql); err != nil {
			return value, err
		}
	}
	call := b.calls[sql]
	for i, arg := range args {
		switch arg.Type() {
		case sqlite3.NULL:
			return value, nil
		case sqlite3.FLOAT, sqlite3.INTEGER:
			err = errors.Join(err, call.BindFloat(i+1, arg.Float()))
		default:
			err = errors.Join(err, call.BindText(i+1, arg.Text()))
		}
	}
	if call.Step() {
		switch call.ColumnType(0) {
		case sqlite3.NULL:
			err = unreadDate(name, args)
		case sqlite3.FLOAT, sqlite3.INTEGER:
			value = table.NumberValue(call.ColumnFloat(0))
		default:
			value = table.Value{Kind: table.Text, Text: call.ColumnText(0)}
		}
	}
	return value, errors.Join(err, call.Reset())
}

func (b *builtins) close() {
	for _, call := range b.calls {
		_ = call.Close() // nothing was written
	}
	_ = b.db.Close()
}
