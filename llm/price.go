package llm

import (
	"cmp"
	_ "embed" // the price list
	"path"
	"regexp"
	"sync"

	"gopkg.in/yaml.v3"
)

// Price is what a model costs, in US dollars per million tokens.
// A cache rate of zero means the input rate.
type Price struct {
	Input       float64 `yaml:"input"`
	CachedInput float64 `yaml:"cached_input"`
	Output      float64 `yaml:"output"`
	CacheWrite  float64 `yaml:"cache_write"`
}

// Usage is what calls consumed.
type Usage struct {
	Calls        int
	InputTokens  int // includes CachedTokens
	OutputTokens int
	CachedTokens int
	Cost         float64 // US dollars
	CostUnknown  bool
}

func (u Usage) plus(v Usage) Usage {
	return Usage{
		u.Calls + v.Calls, u.InputTokens + v.InputTokens, u.OutputTokens + v.OutputTokens,
		u.CachedTokens + v.CachedTokens, u.Cost + v.Cost, u.CostUnknown || v.CostUnknown,
	}
}

// tokens is a server's account of one call.
type tokens struct {
	input, output int
	inputDetails
	cost *float64 // gateways state it
}

type inputDetails struct {
	Cached  int `json:"cached_tokens"`
	Written int `json:"cache_write_tokens"`
}

//go:embed prices.yaml
var priceList []byte

var listedPrices = sync.OnceValue(func() (prices map[string]Price) {
	err := yaml.Unmarshal(priceList, &prices)
	return must(prices, err)
})

var (
	snapshotDate  = regexp.MustCompile(`-\d{4}-?\d\d-?\d\d$`)
	dashedVersion = regexp.MustCompile(`(\d)-(\d)$`) // Anthropic writes 4-6 where gateways write 4.6
)

// Price returns the model's price, if it is known. A server that takes no key is free.
func (c *Client) Price() (Price, bool) {
	if p, ok := c.prices[c.model]; ok || c.endpoint.key == "" {
		return p, true
	}
	name := snapshotDate.ReplaceAllString(path.Base(c.model), "")
	if p, ok := c.prices[name]; ok {
		return p, true
	}
	p, ok := listedPrices()[dashedVersion.ReplaceAllString(name, "$1.$2")]
	return p, ok
}

// usage prices one call. A stream that was cut never brought its count.
func (c *Client) usage(t *tokens) Usage {
	p, known := c.Price()
	if t == nil {
		return Usage{Calls: 1, CostUnknown: !known || p != Price{}}
	}
	u := Usage{Calls: 1, InputTokens: t.input, OutputTokens: t.output, CachedTokens: t.Cached}
	if t.cost != nil {
		u.Cost = *t.cost
		return u
	}
	u.CostUnknown = !known
	u.Cost = (float64(max(0, t.input-t.Cached-t.Written))*p.Input + float64(t.Cached)*cmp.Or(p.CachedInput, p.Input) +
		float64(t.Written)*cmp.Or(p.CacheWrite, p.Input) + float64(t.output)*p.Output) / 1e6
	return u
}
