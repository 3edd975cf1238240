package specpack

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what is read, far above real use.
const (
	maxFileSize = 1 << 20
	maxFiles    = 200 // in one folder
	maxLinks    = 8   // followed for one path
)

// folder reads files from under one root, and nothing from outside it.
type folder struct {
	fsys     fs.FS
	name     string // what problems put before a file's path
	problems *Problems
}

func (f folder) at(file string) place {
	return place{file: path.Join(f.name, file), problems: f.problems}
}

// resolve follows the symbolic links in name, as long as they stay in the folder.
func (f folder) resolve(name string) (string, fs.FileInfo, error) {
	done, rest := ".", name
	for links := 0; links <= maxLinks; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		next := path.Join(done, step)
		info, err := fs.Lstat(f.fsys, next)
		switch {
		case err != nil:
			return "", nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			target, err := fs.ReadLink(f.fsys, next)
			if err != nil {
				return "", nil, err
			}
			done, rest = ".", path.Join(done, filepath.ToSlash(target), rest)
			if path.IsAbs(target) || filepath.IsAbs(target) || !fs.ValidPath(rest) {
				return "", nil, errors.New("is a symbolic link that leaves its folder; put a copy here instead")
			}
			links++
		case rest == "":
			return next, info, nil
		default:
			done = next
		}
	}
	return "", nil, errors.New("is a loop of symbolic links")
}

// sub opens a folder within this one, if it is there.
func (f folder) sub(dir string) (folder, bool) {
	target, _, err := f.resolve(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return folder{}, false
	}
	var fsys fs.FS
	if err == nil {
		fsys, err = fs.Sub(f.fsys, target)
	}
	if err != nil {
		f.at(dir).fail("%v", cause(err))
	}
	return folder{fsys, path.Join(f.name, dir), f.problems}, err == nil
}

// list returns the names in a directory, less hidden files and editors' backups.
func (f folder) list(dir string) []string {
	target, _, err := f.resolve(dir)
	var entries []fs.DirEntry
	if err == nil {
		entries, err = fs.ReadDir(f.fsys, target)
	}
	if err == nil && len(entries) > maxFiles {
		err = fmt.Errorf("holds more than %d files", maxFiles)
	}
	if err != nil {
		f.at(dir).fail("%v", cause(err))
		return nil
	}
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, "~") {
			names = append(names, name)
		}
	}
	return names
}

// read returns a file's text, in UTF-8 with plain line ends.
func (f folder) read(name string) (string, bool) {
	data, err := f.bytes(name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	}
	text, at := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), f.at(name)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		at.line = strings.Count(text, "\n") + 1 // the text stops at the first bad byte
		at.fail("is not UTF-8 text; save the file as UTF-8")
	} else if err != nil {
		at.fail("%v", cause(err))
	}
	return text, err == nil
}

func (f folder) bytes(name string) ([]byte, error) {
	target, info, err := f.resolve(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("is not a regular file")
	}
	file, err := f.fsys.Open(target)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("is larger than the limit of %d MiB", maxFileSize>>20)
	}
	return data, err
}

// cause drops the path from a file error, since each problem names its file.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// splitExt returns a file's name without its extension, and the extension in lower case.
func splitExt(name string) (stem, ext string) {
	ext = path.Ext(name)
	return strings.TrimSuffix(name, ext), strings.ToLower(ext)
}

func isYAML(ext string) bool { return ext == ".yaml" || ext == ".yml" }
