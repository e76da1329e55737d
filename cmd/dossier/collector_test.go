package main

import (
	"testing"

	"dossier/internal/check"
)

func TestGarbageFollowsWhatACollectionCosts(t *testing.T) {
	check.Equal(t, "at the start", garbagePercent(0, 0), 800)
	check.Equal(t, "a small heap", garbagePercent(4<<20, 0), 300)
	check.Equal(t, "columns of numbers", garbagePercent(1<<30, 0), 25)
	check.Equal(t, "pointers", garbagePercent(1<<30, 2<<30), 125)
}
