package llm

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

var errUnknownModel = fmt.Errorf("%w: it is retired or unknown", ErrUnavailable)

var modelName = regexp.MustCompile(`^[\w./:@-]{1,80}$`)

// withAlternatives adds to the error for an unknown model what to use instead.
func (c *Client) withAlternatives(ctx context.Context, err error) error {
	const most = 12
	if c.endpoint.azure { // it lists models that could be deployed, not deployments
		return fmt.Errorf("cannot use %s: %w; set AZURE_OPENAI_DEPLOYMENT to one of your deployments", c.model, err)
	}
	names, listed := c.listModels(ctx), ""
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		listed = "; it lists " + strings.Join(names, ", ")
	}
	return fmt.Errorf("cannot use %s: %w%s; choose another with OPENAI_MODEL or --model", c.model, err, listed)
}

// listModels returns the endpoint's other models, those with the most similar names first.
func (c *Client) listModels(ctx context.Context) (names []string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	config := openai.DefaultConfig(c.endpoint.key)
	config.BaseURL, config.HTTPClient = c.endpoint.url.String(), c.http
	list, _ := openai.NewClientWithConfig(config).ListModels(ctx) // the advice stands without a list
	for _, model := range list.Models {
		if model.ID != c.model && modelName.MatchString(model.ID) {
			names = append(names, model.ID)
		}
	}
	likeness := func(name string) (shared int) {
		for shared < min(len(name), len(c.model)) && name[shared] == c.model[shared] {
			shared++
		}
		return shared
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(likeness(b)-likeness(a), cmp.Compare(b, a)) })
	return names
}
