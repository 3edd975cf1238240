package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"unicode"
)

// The ways in which a call fails. Their messages are for people, and never hold a key.
var (
	// ErrUnavailable means that further calls would fail too: the endpoint is
	// down or silent, or refuses the key, the model or the account.
	ErrUnavailable = errors.New("the model is unavailable")
	ErrRejected    = errors.New("the model's server rejected the request")
	ErrRefused     = errors.New("the model refused to answer")
	ErrCut         = errors.New("the model's answer was cut short")
	ErrInvalid     = errors.New("the model's answer was not in the form asked for")
)

// fault is an error as a server words it.
type fault struct {
	Message string          `json:"message"`
	Type    string          `json:"type"`
	Code    json.RawMessage `json:"code"` // a string or a number
}

// parseFault reads an error body. Gemini wraps it in an array, and some servers give a bare string.
func parseFault(body []byte) (f fault) {
	var envelope struct{ Error json.RawMessage }
	if json.Unmarshal(bytes.Trim(body, "[] \r\n"), &envelope) == nil && json.Unmarshal(envelope.Error, &f) != nil {
		_ = json.Unmarshal(envelope.Error, &f.Message) // any other shape leaves the status to speak
	}
	return f
}

func (f fault) is(kinds ...string) bool {
	for _, kind := range kinds {
		if f.Type == kind || string(f.Code) == `"`+kind+`"` {
			return true
		}
	}
	return false
}

func (f fault) quotaSpent() bool {
	return f.is("insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
		"project_spend_limit_exceeded", "organization_usage_limit_exceeded")
}

func (f fault) overflow() bool { return f.is("exceed_context_size_error", "context_length_exceeded") }

// missingModel is how servers say that they lack a model, in a code or a message.
var missingModel = regexp.MustCompile(`(?i)model_not_found|DeploymentNotFound|^model: |not a valid model|(?:invalid|unknown) model|no endpoints found for|` +
	`\bmodels?\b.{0,80}(?:not found|does not exist|deprecated|retired|decommissioned|shut down|no longer)`)

func (f fault) unknownModel(status int) bool {
	refused := status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusGone
	return refused && (missingModel.Match(f.Code) || missingModel.MatchString(f.Message))
}

// failure explains a fault. One reported inside a successful reply has status 200.
func (e endpoint) failure(status int, f fault) error {
	host := e.url.Host
	switch {
	case f.quotaSpent() || status == http.StatusPaymentRequired:
		return fmt.Errorf("%w: the quota at %s is spent; check the account's billing", ErrUnavailable, host)
	case f.overflow():
		return fmt.Errorf("%w: the issue does not fit the model's context; give it 16,384 tokens or more", ErrRejected)
	case f.is("content_filter"):
		return ErrRefused
	case f.unknownModel(status):
		return fmt.Errorf("%w at %s%s", errUnknownModel, host, e.quote(f.Message))
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// The server's own words would quote part of the key.
		return fmt.Errorf("%w: %s denied access (HTTP %d); check %s", ErrUnavailable, host, status, e.keyName)
	case status == http.StatusTooManyRequests:
		return fmt.Errorf("%w: %s is limiting requests; try again later", ErrUnavailable, host)
	case status == http.StatusNotFound || status/100 == 3:
		return fmt.Errorf("%w: %s answered HTTP %d%s; check the base URL and the model's name", ErrUnavailable, host, status, e.quote(f.Message))
	case status == http.StatusOK:
		return fmt.Errorf("%w: %s reported an error%s", ErrCut, host, e.quote(cmp.Or(f.Message, f.Type)))
	case retryable(status):
		return fmt.Errorf("%w: %s answered HTTP %d%s; try again later", ErrUnavailable, host, status, e.quote(f.Message))
	}
	return fmt.Errorf("%w: HTTP %d%s", ErrRejected, status, e.quote(f.Message))
}

// quote makes a server's words fit to show: one short line, without the key.
func (e endpoint) quote(message string) string {
	const shortestKey, longest = 8, 160 // a shorter key is a dummy, and would match ordinary words
	words := strings.FieldsFunc(message, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	for i, word := range words {
		if len(e.key) >= shortestKey && strings.Contains(word, e.key[:shortestKey]) {
			words[i] = "[key]"
		}
	}
	if len(words) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%.*s)", longest, strings.Join(words, " "))
}
