package files

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"dossier/internal/lazy"
)

// An Output is a file to write. Its name is relative and uses slashes.
type Output struct {
	Name  string
	Bytes []byte
}

// ErrForeign means that writing would replace somebody else's file.
var ErrForeign = errors.New("was not written by Dossier, so it is left as it is; move it, or choose another folder with -o")

// A folder is open for writing, by one build at a time.
type folder struct {
	// Root lets no link inside lead outside.
	*os.Root
	ours func(name string, content io.Reader) bool
}

// Write puts the outputs in a folder. All are written under temporary names
// before any takes its own, so a failure or a cancellation leaves the old
// files whole. Ours recognises a file that may be replaced. Such files are
// also removed if they match stale and are no output.
func Write(ctx context.Context, dir string, outputs []Output, ours func(name string, content io.Reader) bool, stale string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil || len(outputs) == 0 {
		return err
	}
	unlock, err := lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	f := folder{root, ours}
	for _, out := range outputs {
		if _, err := f.Lstat(out.Name); !errors.Is(err, fs.ErrNotExist) && !f.owns(out.Name) {
			return fmt.Errorf("%s %w", filepath.Join(dir, out.Name), ErrForeign)
		}
	}
	f.sweep(outputs) // after a build that was killed
	defer f.sweep(outputs)
	staged, err := f.stage(outputs)
	if err != nil {
		return err
	} else if err := ctx.Err(); err != nil {
		return err
	}
	return f.behindStandIn(func() error { return f.commit(outputs, staged, stale) })
}

var temporary = lazy.Regexp(`^\.dossier-[A-Z2-7]{26}\.tmp$`)

func temporaryFor(name string) string {
	return path.Join(path.Dir(name), ".dossier-"+rand.Text()+".tmp")
}

func (f folder) stage(outputs []Output) (staged []string, err error) {
	for _, out := range outputs {
		name := temporaryFor(out.Name)
		if err := f.MkdirAll(path.Dir(name), 0o777); err != nil {
			return nil, err
		} else if err := f.WriteFile(name, out.Bytes, 0o666); err != nil {
			return nil, err
		}
		staged = append(staged, name)
		stepped()
	}
	return staged, nil
}

// sweep removes the temporary files beside the outputs.
func (f folder) sweep(outputs []Output) {
	var dirs []string
	for _, out := range outputs {
		dirs = append(dirs, path.Dir(out.Name))
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		entries, _ := fs.ReadDir(f.FS(), dir) // it need not exist
		for _, entry := range entries {
			if temporary().MatchString(entry.Name()) {
				_ = f.Remove(path.Join(dir, entry.Name())) // the next build tries again
			}
		}
	}
}

// commit gives the staged files their names. The old files go first, but for the one
// that the first new file replaces, so that the folder never has files of two builds.
func (f folder) commit(outputs []Output, staged []string, stale string) error {
	var old []string
	if stale != "" {
		old, _ = fs.Glob(f.FS(), stale) // the pattern is ours
	}
	for _, out := range outputs {
		old = append(old, out.Name)
	}
	aside := map[string]string{}
	var err error
	for _, name := range old {
		if err == nil && name != outputs[0].Name && !temporary().MatchString(path.Base(name)) && f.owns(name) {
			aside[name] = temporaryFor(name)
			err = f.rename(name, aside[name])
		}
	}
	if err == nil {
		err = f.rename(staged[0], outputs[0].Name)
	}
	if err != nil { // as when Windows has one of them open
		for name, hidden := range aside {
			_ = f.rename(hidden, name) // the first fault is the one to tell
		}
		return err
	}
	for i := 1; i < len(outputs) && err == nil; i++ {
		err = f.rename(staged[i], outputs[i].Name)
	}
	return err
}

// stepped is called after each change to the folder. Tests look there at what a kill would leave.
var stepped = func() {}

func (f folder) rename(from, to string) error {
	defer stepped()
	return f.Rename(from, to)
}

func (f folder) owns(name string) bool {
	if info, err := f.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := f.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return f.ours(name, file)
}
