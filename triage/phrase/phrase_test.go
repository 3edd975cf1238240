package phrase

import (
	"slices"
	"strings"
	"testing"
)

func TestNotation(t *testing.T) {
	for _, tt := range []struct {
		phrase, text string
		want         bool
	}{
		{"it $act+ed", "It stopped.", true},
		{"it $act+ing", "it copying", true},
		{"doesnt really? work", "Doesn’t work", true},
		{"is _? wrong", "is still wrong", true},
		{"is _? wrong", "is wrong", true},
		{"is _ wrong", "is wrong", false},
		{"fails * here", "fails now and then here", true},
		{"cant !find", "can't find it", false},
		{"^ hello $", "Hello!", true},
		{"^ hello $", "say hello", false},
		{"崩溃", "程序崩溃了", true},
		{"stop", "call `stop`", false},
		{"stop", "the bus stop", false},
	} {
		book := NewBook("test", "[idiom]\nbus $act\n[wanted]\n"+tt.phrase+"\n$act = stop copy")
		wanted := book.Group("wanted")
		if got := book.Says(tt.text).Has(wanted); got != tt.want {
			t.Errorf("%q in %q: got %t", tt.phrase, tt.text, got)
		}
	}
}

func TestSentences(t *testing.T) {
	const text = "It broke in 2.4.1, e.g. on `a. b`. Why? See https://example.com/a.b now"
	var got []string
	for _, s := range Sentences(text, 0, len(text)) {
		got = append(got, text[s.Start:s.End])
	}
	if want := []string{"It broke in 2.4.1, e.g. on `a. b`.", " Why?", " See https://example.com/a.b now"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNamesAreCheckedAtLoad(t *testing.T) {
	const sound = "$turn = but\n[greets 2]\nhello\n"
	for source, want := range map[string]string{
		sound:                          "",
		"$tunr = but\n[greets]\nhello": "there is no class $turn",
		"$turn = but\n[greet]\nhello":  "the group greets has no phrases",
		sound + "hello $name":          "there is no class $name",
		sound + "$name = ann":          "nothing uses the class $name",
		sound + "[parts]\nbye":         "nothing uses the group parts",
		sound + "[greets much]\nhi":    "is not a number",
		sound + "well? hello":          "must start with",
		sound + "how's it going":       "without apostrophes",
		"hi\n" + sound:                 "not a phrase of a group",
	} {
		book := NewBook("test", source)
		book.Group("greets")
		book.Class("$turn")
		err := book.Check()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
}
