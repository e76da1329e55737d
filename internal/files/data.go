package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Data is a data file, or a folder of them, that is read as a stream.
type Data struct {
	// Name is as an [Input]'s.
	Name   string
	Folder bool
	// Parts are in the order of their names.
	Parts []Part
}

// A Part is one file of the data.
type Part struct {
	// Name is the path within the folder, with slashes. It is empty if there is no folder.
	Name string
	Size int64
	path string
}

const maxParts, maxDepth = 100_000, 20

// Data finds a file or a folder, by the rule of [Scope.Read]. In a folder, it
// passes over names that start with . or _, as Spark does, and checks each link.
func (s *Scope) Data(name string, typed bool) (Data, error) {
	in, err := s.find(name, typed)
	if err != nil {
		return Data{}, err
	}
	w := &walk{Scope: s, Name: in.Name, seen: map[string]bool{}}
	if typed { // a typed folder is as good as the spec's own, but its links may lead no further
		w.typed = &Scope{root: in.Path}
	}
	if err = w.add("", in.Path); err == nil && len(w.Parts) == 0 {
		err = errors.New("the folder has no data files")
	}
	if err != nil {
		return Data{}, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return w.Data, nil
}

type walk struct {
	Scope *Scope
	Data
	typed *Scope
	// seen has the files and folders so far, with their links resolved.
	seen map[string]bool
}

func (w *walk) add(name, target string) error {
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return within(name, pathless(err))
	case w.seen[target]:
		return within(name, errors.New("a link leads to it a second time"))
	case len(w.seen) == maxParts || strings.Count(name, "/") > maxDepth:
		return errors.New("the folder has over 100,000 entries, or over 20 levels")
	case info.Mode().IsRegular():
		w.seen[target], w.Parts = true, append(w.Parts, Part{name, info.Size(), target})
		return nil
	case !info.IsDir():
		return within(name, errNotPlain)
	}
	w.seen[target], w.Folder = true, true
	entries, err := os.ReadDir(target)
	if err != nil {
		return within(name, pathless(err))
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "_") && !strings.Contains(entry.Name(), "=") {
			continue
		}
		inner, full := path.Join(name, entry.Name()), filepath.Join(target, entry.Name())
		// A broken link is refused as one that leads outside is, which tells nothing of what exists there.
		resolved, err := resolve(full)
		if !w.Scope.Trusted && (err != nil || !w.Scope.holds(resolved) && (w.typed == nil || !w.typed.holds(resolved))) {
			return outside(inner)
		} else if err != nil {
			return within(inner, pathless(err))
		}
		w.Scope.Asked.Add(full)
		if err := w.add(inner, resolved); err != nil {
			return err
		}
	}
	return nil
}

func within(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Use opens the file for the length of a call.
func (p Part) Use(use func(content *io.SectionReader) error) error {
	file, err := os.Open(p.path)
	if err != nil {
		return pathless(err)
	}
	defer file.Close()
	if err := use(io.NewSectionReader(file, 0, p.Size)); err != nil {
		return err
	}
	if info, err := file.Stat(); err != nil || info.Size() != p.Size {
		return errors.New("it changed while it was read")
	}
	return nil
}

// SHA256 returns a file's hash in hexadecimal. A folder's is that of the lines that sha256sum prints for its parts.
func (d Data) SHA256(ctx context.Context) (string, error) {
	listing, buffer := sha256.New(), make([]byte, 1<<17)
	for _, p := range d.Parts {
		hash := sha256.New()
		err := p.Use(func(content *io.SectionReader) error {
			for ctx.Err() == nil {
				if n, err := io.CopyBuffer(hash, io.LimitReader(content, 1<<24), buffer); n == 0 || err != nil {
					return pathless(err)
				}
			}
			return ctx.Err()
		})
		if err != nil || !d.Folder {
			return hex.EncodeToString(hash.Sum(nil)), err
		}
		fmt.Fprintf(listing, "%x  %s\n", hash.Sum(nil), p.Name)
	}
	return hex.EncodeToString(listing.Sum(nil)), nil
}
