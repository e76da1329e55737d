package external

import (
	"testing"

	"dossier/internal/check"
)

func TestALeftoverAnswerIsToldFromAMessage(t *testing.T) {
	for line, want := range map[string]bool{
		`{"predictions": [0.5]}`:           true,
		`[0.5, 1]`:                         true,
		`{"packed": ["000000000000e03f"]}`: true,
		`{"packed":["000000000000e03f"]}`:  true,
		`{"status": "packed"}`:             false,
		`[INFO] Goodbye`:                   false,
	} {
		check.Equal(t, line, replyStart().MatchString(line), want)
	}
}
