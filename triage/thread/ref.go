package thread

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Repo names a repository. Host is empty where the text that named it gave none.
type Repo struct {
	Host, Owner, Name string
}

// String is "owner/name", and empty if r names nothing.
func (r Repo) String() string {
	if r.IsZero() {
		return ""
	}
	return r.Owner + "/" + r.Name
}

// IsZero reports whether r names nothing.
func (r Repo) IsZero() bool { return r.Name == "" }

// Is reports whether two names can mean one repository.
func (r Repo) Is(other Repo) bool {
	sameHost := r.Host == "" || other.Host == "" || strings.EqualFold(r.Host, other.Host)
	return sameHost && strings.EqualFold(r.String(), other.String())
}

// Permalink is the address of a file at a commit, and of a line if it is not 0.
func (r Repo) Permalink(commit, path string, line int) string {
	u := url.URL{Scheme: "https", Host: r.Host, Path: "/" + r.String() + "/blob/" + commit + "/" + path}
	if line > 0 {
		u.Fragment = "L" + strconv.Itoa(line)
	}
	return u.String()
}

// Ref points to an issue. Repo is zero for a bare number.
type Ref struct {
	Repo   Repo
	Number int
}

// String is "owner/name#12", or "#12" for a bare number.
func (r Ref) String() string { return r.Repo.String() + "#" + strconv.Itoa(r.Number) }

var (
	shortRef = regexp.MustCompile(`^()(?:([\w.-]+)/([\w.-]+)#|#?)(\d{1,9})$`)
	urlRef   = regexp.MustCompile(`^https?://(?:www\.)?([\w.:-]+)/([\w.-]+)/([\w.-]+)/issues/(\d{1,9})(?:[/?#].*)?$`)
)

// ParseRef reads "123", "#123", "owner/repo#123" or an issue's URL.
func ParseRef(text string) (Ref, error) {
	for _, form := range []*regexp.Regexp{shortRef, urlRef} {
		m := form.FindStringSubmatch(strings.TrimSpace(text))
		if m != nil {
			number, _ := strconv.Atoi(m[4])
			if number > 0 {
				return Ref{Repo{strings.ToLower(m[1]), m[2], m[3]}, number}, nil
			}
		}
	}
	return Ref{}, fmt.Errorf("%q is not an issue: write 123, #123, owner/repo#123 or its URL", text)
}
