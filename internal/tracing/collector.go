package tracing

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// collector is an address with the credentials that are meant for it alone.
type collector struct {
	url     *url.URL
	headers map[string]string
}

// route finds a request's proxy. It also stops a redirect from taking the
// credentials and the issue elsewhere, for which the SDK has no other hook.
func (c collector) route(r *http.Request) (*url.URL, error) {
	if r.URL.Scheme != c.url.Scheme || r.URL.Host != c.url.Host {
		return nil, errors.New("a redirect to another server is not followed; name that server, if you trust it")
	}
	return http.ProxyFromEnvironment(r)
}

func findCollectors(getenv func(string) string) (found []collector, err error) {
	if strings.EqualFold(getenv("OTEL_SDK_DISABLED"), "true") {
		return nil, nil
	}
	for _, find := range []func(func(string) string) (collector, error){langfuse, otlp} {
		c, err := find(getenv)
		if err != nil {
			return nil, err
		}
		if c.url != nil {
			found = append(found, c)
		}
	}
	return found, nil
}

func langfuse(getenv func(string) string) (collector, error) {
	public, secret := getenv("LANGFUSE_PUBLIC_KEY"), getenv("LANGFUSE_SECRET_KEY")
	if public == "" && secret == "" {
		return collector{}, nil
	}
	if public == "" || secret == "" {
		return collector{}, errors.New("tracing needs both LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY: set both, or neither")
	}
	// Older set-ups name a self-hosted server in other ways, and its keys must not go to the cloud.
	base := cmp.Or(getenv("LANGFUSE_BASE_URL"), getenv("LANGFUSE_BASEURL"), getenv("LANGFUSE_HOST"), "https://cloud.langfuse.com")
	u, err := address("LANGFUSE_BASE_URL", base, "api/public/otel/v1/traces")
	return collector{u, map[string]string{
		"Authorization":                "Basic " + base64.StdEncoding.EncodeToString([]byte(public+":"+secret)),
		"x-langfuse-ingestion-version": "4",
	}}, err
}

func otlp(getenv func(string) string) (collector, error) {
	const general, traces = "OTEL_EXPORTER_OTLP_", "OTEL_EXPORTER_OTLP_TRACES_"
	setting := func(name string) string { return cmp.Or(getenv(traces+name), getenv(general+name)) }
	if setting("ENDPOINT") == "" {
		return collector{}, nil
	}
	if setting("PROTOCOL") == "grpc" {
		return collector{}, errors.New("traces go over HTTP, not gRPC: set " + traces + "PROTOCOL=http/protobuf, and " + traces + "ENDPOINT to match")
	}
	variable, path := general+"ENDPOINT", "v1/traces"
	if getenv(traces+"ENDPOINT") != "" {
		variable, path = traces+"ENDPOINT", ""
	}
	u, err := address(variable, getenv(variable), path)
	if err != nil {
		return collector{}, err
	}
	c := collector{u, map[string]string{}}
	for pair := range strings.FieldsFuncSeq(setting("HEADERS"), func(r rune) bool { return r == ',' }) {
		name, escaped, ok := strings.Cut(pair, "=")
		value, err := url.PathUnescape(escaped)
		if !ok || err != nil {
			return collector{}, errors.New(general + "HEADERS is malformed: write name=value,name=value, with values URL-encoded")
		}
		c.headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return c, nil
}

func address(variable, base, path string) (*url.URL, error) {
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, fmt.Errorf("%s is not a URL: write it as https://host", variable)
	}
	u.Path = cmp.Or(u.Path, "/")
	return u.JoinPath(path), nil
}
