package files

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// behindStandIn makes many changes to the folder look like one. No system
// renames several files at once, but most can exchange two folders. So a folder
// of hard links to the old files takes this one's place until the changes are
// made. The folder itself comes back, since a shell or a server may be in it.
// Where that is not possible, or the folder has other files, the changes are made in the open.
func (f folder) behindStandIn(change func() error) error {
	own, err := resolve(f.Name())
	if err != nil {
		return err
	}
	other := filepath.Join(filepath.Dir(own), "."+filepath.Base(own)+".dossier")
	f.discard(other) // after a build that was killed
	names, allOurs := f.list()
	if !allOurs || os.Mkdir(other, 0o777) != nil {
		return change()
	}
	defer f.discard(other)
	for _, name := range names {
		err = errors.Join(err, os.MkdirAll(filepath.Join(other, path.Dir(name)), 0o777), os.Link(filepath.Join(own, name), filepath.Join(other, name)))
	}
	if err != nil || exchange(own, other) != nil {
		return change()
	}
	stepped()
	if err := change(); err != nil {
		return err // the stand-in stays, with the last report
	}
	defer stepped()
	return exchange(own, other)
}

// list returns the folder's files, or stops at the first that is not ours.
func (f folder) list() (names []string, allOurs bool) {
	err := fs.WalkDir(f.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case name != lockName && !temporary().MatchString(entry.Name()) && !f.owns(name):
			return ErrForeign
		}
		names = append(names, name)
		return nil
	})
	return names, err == nil
}

// discard removes a stand-in, unless someone has put a file of their own in it.
func (f folder) discard(dir string) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return
	}
	if root, err := os.OpenRoot(dir); err == nil {
		_, allOurs := folder{root, f.ours}.list()
		if _ = root.Close(); allOurs {
			_ = os.RemoveAll(dir) // the next build tries again
		}
	}
}
