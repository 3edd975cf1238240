// Package index keeps docket's indexes and learned models in files: one index
// of a repository's issues, which follows the mirror, and one of its code. What
// is in them is for triage/evidence to say.
//
// All of it is a cache. A file that is damaged, or of another version or
// layout, is treated as missing and built again.
package index

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"reflect"

	"github.com/edsrzf/mmap-go"
)

var errUnusable = errors.New("the file is damaged or from another version")

// save writes what value points to into a private file, which appears at path
// whole or not at all. The file holds a header, the value and a checksum.
func save(path, version string, value any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())

	// The buffer keeps its first error for Flush. There is no fsync, since the
	// checksum finds what a power cut leaves.
	out, sum := bufio.NewWriter(file), crc32.NewIEEE()
	v := reflect.ValueOf(value).Elem()
	e := encoder{io.MultiWriter(out, sum)}
	e.block(header(version, v.Type()))
	e.value(v)
	_, _ = out.Write(sum.Sum(nil))
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// read loads what save wrote. If it fails, the value is unchanged.
func read(path, version string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return decode(data, version, value)
}

// mapping is a file in memory. A nil one holds nothing.
type mapping struct{ data mmap.MMap }

func (m *mapping) close() error {
	if m == nil {
		return nil
	}
	return m.data.Unmap()
}

// mapFile is read for a large file. The value's slices point into the mapping,
// so they last until it is closed, and must not be changed. Windows cannot
// replace or remove a mapped file, so each new content needs a new name.
func mapFile(path, version string, value any) (*mapping, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	if err := decode(data, version, value); err != nil {
		return nil, errors.Join(err, data.Unmap())
	}
	return &mapping{data}, nil
}

func decode(data []byte, version string, value any) error {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return errUnusable
	}
	v := reflect.ValueOf(value).Elem()
	d := decoder{data[:end]}
	if !bytes.Equal(d.block(), header(version, v.Type())) {
		return errUnusable
	}
	d.value(v)
	return nil
}

// header says what a file holds. The layout is in it, so that a field which is
// added, moved or resized makes older files unusable with no change of version.
func header(version string, t reflect.Type) []byte { return []byte(version + "\n" + layout(t)) }
