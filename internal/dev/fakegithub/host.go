package fakegithub

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// Host serves several repositories at one address. The first also answers all that is about none of them.
type Host []*Server

// NewHost makes a server for each seed, each with an id of its own, to be served at url.
func NewHost(url string, seeds ...Seed) (h Host) {
	for i, seed := range seeds {
		s := New(seed)
		s.id += int64(i)
		s.URL, s.downloads = url, url
		h = append(h, s)
	}
	return h
}

func (h Host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for _, s := range h {
		var name string
		s.locked(func() { name = s.seed.Repo.String() })
		if strings.Contains(r.URL.Path+"/", "/"+name+"/") || strings.Contains(r.URL.Query().Get("q")+" ", "repo:"+name+" ") {
			s.ServeHTTP(w, r)
			return
		}
	}
	h[0].ServeHTTP(w, r)
}

// StartHost serves a new Host on loopback until the test ends.
func StartHost(t testing.TB, seeds ...Seed) Host {
	server := httptest.NewUnstartedServer(nil)
	h := NewHost("http://"+server.Listener.Addr().String(), seeds...)
	server.Config.Handler = h
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return h
}
