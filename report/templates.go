package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"dossier/internal/files"
	"dossier/internal/render"
	"dossier/templates"
)

// Templates are the look of a report. The zero value is Dossier's own.
type Templates struct{ own *render.Look }

// LoadTemplates reads a folder whose files replace Dossier's of the same
// names. An empty name gives Dossier's own. Its errors are all [ErrInput].
func LoadTemplates(dir string) (Templates, error) {
	if dir == "" {
		go render.Default() //nolint:errcheck // only so that it is ready when the build ends
		return Templates{}, nil
	}
	look, err := render.Load(dir)
	if err != nil {
		return Templates{}, inputError{err}
	}
	return Templates{look}, nil
}

// CopyTemplates writes Dossier's own templates into a folder, to start from. It replaces no file.
func CopyTemplates(dir string) error {
	entries, err := templates.Look.ReadDir(".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); err == nil {
			return inputError{fmt.Errorf("%s exists already; name a new folder", path)}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return inputError{err}
		}
	}
	return os.CopyFS(dir, templates.Look)
}

// WatchTemplates loads a folder of templates, and again whenever it changes, until ctx is done.
func WatchTemplates(ctx context.Context, dir string, use func(Templates, error)) {
	for {
		var stamps files.Stamps
		// What cannot be read is stamped as such, and loading says why.
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && name != "." && entry.IsDir() && entry.Name()[0] == '.' {
				return fs.SkipDir
			}
			stamps.Add(filepath.Join(dir, name))
			return nil
		})
		if use(LoadTemplates(dir)); !awaitChange(ctx, stamps) || !pause(ctx, pollEvery) {
			return
		}
	}
}

func (t Templates) look() (*render.Look, error) {
	if t.own == nil {
		return render.Default()
	}
	return t.own, nil
}
