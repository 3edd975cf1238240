package index

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

type point struct {
	x    int64
	seen bool
}

type drawing struct {
	name    string
	scale   float32
	corners [2]point
	points  []point
	none    []int32
	layers  []struct {
		label string
		inks  []byte
	}
}

func TestFileKeepsWhatWasSaved(t *testing.T) {
	want := drawing{name: "odd", scale: 0.5, corners: [2]point{{1, true}, {2, false}}, points: []point{{3, true}, {-4, false}}}
	want.layers = slices.Grow(want.layers, 2)[:2]
	want.layers[1].label, want.layers[1].inks = "top", []byte{1, 2, 3}
	path := filepath.Join(t.TempDir(), "new", "index")
	if err := save(path, "v1", &want); err != nil {
		t.Fatal(err)
	}
	got := drawing{none: []int32{9}}
	mapping, err := mapFile(path, "v1", &got)
	if err != nil {
		t.Fatal(err)
	}
	defer mapping.close()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	file, _ := os.Stat(path)
	folder, _ := os.Stat(filepath.Dir(path))
	if runtime.GOOS != "windows" && (file.Mode().Perm() != 0o600 || folder.Mode().Perm() != 0o700) {
		t.Errorf("modes are %v in %v", file.Mode(), folder.Mode())
	}
}

func TestAnotherVersionOrLayoutIsUnusable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	if err := save(path, "v1", &[]point{{1, true}}); err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"version": read(path, "v2", new([]point)),
		"a field added where there was padding": read(path, "v1", new([]struct {
			x          int64
			seen, lost bool
		})),
		"another type of one size": read(path, "v1", new([]struct {
			x    float64
			seen bool
		})),
	} {
		if !errors.Is(err, errUnusable) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDamageIsDetected(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index")
	if err := save(path, "v1", &[]uint16{1, 2, 3}); err != nil {
		t.Fatal(err)
	}
	whole, _ := os.ReadFile(path)
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], flipped} {
			var got []uint16
			if err := decode(damaged, "v1", &got); err == nil || got != nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
}
