package index_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/triage/evidence/suspect"
)

// indexCone indexes a tree of two files, one of them named for n. It checks
// the index, and returns how many files had to be read.
func indexCone(t *testing.T, dir string, n int) (read int) {
	name := fmt.Sprintf("cone%d.go", n)
	tree, err := code.OpenFS(fstest.MapFS{name: {Data: []byte("func BendCone() {}")}, "kiln.go": {Data: []byte("func Fire() {}")}})
	if err != nil {
		t.Error(err)
		return 0
	}
	defer tree.Close()
	c, err := index.OpenCode(t.Context(), tree, dir, func(done, _ int) { read = done })
	if err != nil {
		t.Error(err)
		return 0
	}
	defer c.Close()
	if got := c.Rank(t.Context(), suspect.Report{Title: "BendCone is late"}); len(got) == 0 || got[0].Path != name {
		t.Errorf("got %v, want %s", got, name)
	}
	return read
}

func TestCodeIsReadOnceAndFewTreesAreKept(t *testing.T) {
	dir := t.TempDir()
	var read []int
	for _, n := range []int{0, 0, 1, 2, 3, 4} {
		read = append(read, indexCone(t, dir, n))
	}
	if want := []int{2, 0, 1, 1, 1, 1}; !slices.Equal(read, want) {
		t.Errorf("read %v files, want %v", read, want)
	}
	if files, _ := os.ReadDir(dir); len(files) != 3 {
		t.Errorf("%d files are kept", len(files))
	}
}

func TestDamagedCodeIndexIsRebuilt(t *testing.T) {
	dir := t.TempDir()
	indexCone(t, dir, 0)
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, size := range []int64{100, 0} {
		if err := os.Truncate(names[0], size); err != nil {
			t.Fatal(err)
		}
		if first, second := indexCone(t, dir, 0), indexCone(t, dir, 0); first != 2 || second != 0 {
			t.Errorf("cut to %d bytes: read %d files, and then %d", size, first, second)
		}
	}
}

func TestManyShareOneCodeFolder(t *testing.T) {
	dir := t.TempDir()
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() { indexCone(t, dir, i%6) })
	}
	group.Wait()
}
