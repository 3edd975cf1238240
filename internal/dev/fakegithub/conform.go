package fakegithub

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/docket/docket/internal/dev/openapi"
)

// descriptionVariable names a copy of GitHub's OpenAPI description. While it is
// set, every test that starts a server fails on an exchange that departs from it.
const descriptionVariable = "DOCKET_TEST_OPENAPI"

var description = sync.OnceValues(func() (*openapi.Description, error) {
	data, err := os.ReadFile(os.Getenv(descriptionVariable))
	if err != nil {
		return nil, err
	}
	return openapi.Parse(data)
})

// observer hears of each request that the server carries out, with its body and its answer.
type observer func(r *http.Request, body []byte, answer *httptest.ResponseRecorder)

// conformance returns the observer that holds exchanges to the description, or nil if there is none.
func conformance(t testing.TB) observer {
	if os.Getenv(descriptionVariable) == "" {
		return nil
	}
	d, err := description()
	if err != nil {
		t.Fatalf("%s: %v", descriptionVariable, err)
	}
	byID := regexp.MustCompile(`^/repositories/\d+`) // GitHub's links and redirects use it, but it is not described
	return func(r *http.Request, body []byte, answer *httptest.ResponseRecorder) {
		x := openapi.Exchange{
			Method: r.Method, Path: byID.ReplaceAllString(r.URL.EscapedPath(), "/repos/owner/name"),
			Query: r.URL.Query(), Body: body, Status: answer.Code,
		}
		if answer.Header().Get("Content-Type") == jsonType {
			x.Reply = answer.Body.Bytes()
		}
		if strings.HasSuffix(x.Path, "/issues") {
			x.Query.Del("after") // nor is this cursor, which docket only takes from a link
		}
		if err := d.Check(x); err != nil && x.Path != archivePath {
			t.Errorf("%s %s departs from GitHub's description: %v", x.Method, x.Path, err)
		}
	}
}
