package source

import (
	"sync"

	"github.com/docket/docket/ghclient"
)

// Hosts gives the repositories on a host one connection, and so one quota and
// one pace. Its zero value is ready to use.
type Hosts struct {
	mu          sync.Mutex
	connections map[string]*ghclient.Connection // by the API's address
}

func (h *Hosts) client(opts ghclient.Options) (*ghclient.Client, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	connection := h.connections[opts.BaseURL]
	if connection != nil {
		return connection.Client(opts.Repo), nil
	}
	client, err := ghclient.New(opts)
	if err != nil {
		return nil, err
	}
	if h.connections == nil {
		h.connections = map[string]*ghclient.Connection{}
	}
	h.connections[opts.BaseURL] = client.Connection
	return client, nil
}
