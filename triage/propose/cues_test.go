package propose

import (
	"testing"

	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/phrase/phrasetest"
)

func TestCues(t *testing.T) {
	phrasetest.Check(t, book, `
[published]
Typo on the login page ; The README is out of date ; It is not in the release notes
Dead link in the footer ; The download links are broken ; The link gives a 404
A dependency is deprecated ; 2.1 wheels are missing ; 2.1 was not published
! Saving crashes ; The linker fails

[suspects]
This may also be a bug
! How do I debug it

[idiom]
The crash reporter

[wishes]
The message should be clearer ; Make the dialog less scary
! Saving should not crash

[interrogative]
How do I export a sheet ; Is there a way to undo ; Possible to keep the header
! When saving, rows vanish

[crashes]
Saving crashes ; Segmentation fault on start ; Core dumped after paste

[slow]
Scrolling is slow ; Memory usage grows
`, phrase.Split)
}
