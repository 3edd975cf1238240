package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// DefaultModel is used when none is named.
const DefaultModel = "gpt-6-luna"

const (
	openAIURL   = "https://api.openai.com/v1"
	gatewayHost = "ai-gateway.vercel.sh"

	hostedPatience = time.Minute
	localPatience  = 5 * time.Minute // a CPU reads a prompt for minutes before its first word

	attendedWait   = 30 * time.Second
	unattendedWait = 90 * time.Second // Azure's quota is by the minute
)

// endpoint is an address together with the one key that may be sent to it.
type endpoint struct {
	url      *url.URL
	key      string
	keyName  string        // the variable that holds the key, for messages
	azure    bool          // its models go by the names of deployments
	patience time.Duration // how long it may stay silent
	maxWait  time.Duration // before a retry; a server that asks for more is given up on
}

func (e endpoint) gateway() bool { return e.url.Hostname() == gatewayHost }

// selfHosted is true of Ollama, llama.cpp and their like, to which people often give a dummy key.
func (e endpoint) selfHosted() bool {
	host := e.url.Hostname()
	return !e.azure && (e.key == "" || host == "localhost" || net.ParseIP(host).IsLoopback())
}

// qualify adds the "provider/" that the gateway needs.
func (e endpoint) qualify(model string) string {
	if e.gateway() && !strings.Contains(model, "/") {
		return "openai/" + model
	}
	return model
}

// FromEnv returns a client for the provider that the environment configures,
// or nil if it configures none. An empty model means the configured one.
// Prices add to the built-in ones and win over them. It does no I/O.
func FromEnv(getenv func(string) string, model string, prices map[string]Price) (*Client, error) {
	env := func(name string) string { return strings.TrimSpace(getenv(name)) }
	e, err := findEndpoint(env, cmp.Or(model, env("OPENAI_MODEL")))
	if e.url == nil || err != nil {
		return nil, err
	}
	e.patience, err = patience(env("DOCKET_MODEL_TIMEOUT"), e)
	if err != nil {
		return nil, err
	}
	if e.azure {
		model = cmp.Or(model, env("AZURE_OPENAI_DEPLOYMENT"), env("OPENAI_MODEL"))
		if model == "" {
			return nil, errors.New("AZURE_OPENAI_DEPLOYMENT is not set: set it to the name of your deployment")
		}
	}
	model = e.qualify(cmp.Or(model, env("OPENAI_MODEL"), DefaultModel))
	return &Client{
		model: model, critic: env("OPENAI_CRITIQUE_MODEL"), endpoint: e, dialect: dialectOf(model, e), prices: prices,
		// Following a redirect could carry the key and the issue to another server.
		http: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}, nil
}

func findEndpoint(env func(string) string, model string) (endpoint, error) {
	const openAIKey, gatewayKey, azureKey = "OPENAI_API_KEY", "AI_GATEWAY_API_KEY", "AZURE_OPENAI_API_KEY"
	at := func(address, source, keyName string) (endpoint, error) {
		u, err := url.Parse(strings.TrimRight(address, "/"))
		if err != nil || u.Host == "" || u.RawQuery != "" || (u.Scheme != "http" && u.Scheme != "https") {
			// The value is not repeated: it may be a key in the wrong variable.
			return endpoint{}, fmt.Errorf("%s is not a base URL: write it as https://host/path, with no query", source)
		}
		if u.Hostname() == gatewayHost && env(gatewayKey) != "" {
			keyName = gatewayKey
		}
		return endpoint{url: u, key: env(keyName), keyName: keyName, azure: keyName == azureKey, maxWait: attendedWait}, nil
	}
	azure := env("AZURE_OPENAI_ENDPOINT")
	switch {
	case env("OPENAI_BASE_URL") != "":
		return at(env("OPENAI_BASE_URL"), "OPENAI_BASE_URL", openAIKey)
	case env(gatewayKey) != "" && (strings.Contains(model, "/") || azure+env(openAIKey) == ""):
		return at("https://"+gatewayHost+"/v1", "", gatewayKey)
	case azure != "" && env(azureKey) == "":
		return endpoint{}, errors.New("AZURE_OPENAI_ENDPOINT is set without AZURE_OPENAI_API_KEY: set both, or neither")
	case azure != "":
		resource, _, _ := strings.Cut(azure+"/", "/openai/") // the portal shows whole request URLs
		return at(strings.TrimRight(resource, "/")+"/openai/v1", "AZURE_OPENAI_ENDPOINT", azureKey)
	case env(openAIKey) != "":
		return at(openAIURL, "", openAIKey)
	case env(azureKey) != "":
		return endpoint{}, errors.New("AZURE_OPENAI_API_KEY is set without AZURE_OPENAI_ENDPOINT: set both, or neither")
	}
	return endpoint{}, nil
}

func patience(setting string, e endpoint) (time.Duration, error) {
	switch {
	case setting == "" && e.key == "":
		return localPatience, nil
	case setting == "":
		return hostedPatience, nil
	}
	d, err := time.ParseDuration(setting)
	if err != nil || d <= 0 {
		return 0, errors.New("DOCKET_MODEL_TIMEOUT is not a length of time: write it as 90s or 5m")
	}
	return d, nil
}
