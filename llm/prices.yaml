# US dollars per million tokens, at the standard tier. A model that is not here
# has an unknown cost unless its gateway states one, or the user gives a price.

# developers.openai.com/api/docs/models
gpt-6-luna: {input: 0.10, cached_input: 0.01, cache_write: 0.125, output: 0.50}
gpt-5.6-luna: {input: 0.20, cached_input: 0.02, cache_write: 0.25, output: 1.20}
gpt-5.4-nano: {input: 0.20, cached_input: 0.02, output: 1.25}

# Second-hand, from the release notes of LiteLLM, Codexometer and PromptFuel, and Venice's list.
gpt-6.1-sol: {input: 2, output: 10}
gpt-6.1-terra: {input: 1, cached_input: 0.05, cache_write: 1.25, output: 5}
gpt-6-sol: {input: 2, cached_input: 0.20, cache_write: 2.50, output: 10}
gpt-5.6-terra: {input: 2, output: 12}
claude-haiku-5.5: {input: 0.10, cached_input: 0.01, cache_write: 0.125, output: 0.50}
claude-sonnet-5: {input: 2, output: 10}

# Second-hand, from the source of the adk-model crate and CommitBrief's wiki,
# each checked against another listing.
gpt-5.4: {input: 2.50, cached_input: 0.25, output: 15}
gpt-5.4-mini: {input: 0.75, cached_input: 0.075, output: 4.50}
gpt-4o: {input: 2.50, cached_input: 1.25, output: 10}
gpt-4o-mini: {input: 0.15, cached_input: 0.075, output: 0.60}

# platform.claude.com/docs/en/about-claude/pricing, with five-minute cache writes
claude-haiku-4.5: {input: 1, cached_input: 0.10, cache_write: 1.25, output: 5}
claude-sonnet-4.5: {input: 3, cached_input: 0.30, cache_write: 3.75, output: 15}
claude-sonnet-4.6: {input: 3, cached_input: 0.30, cache_write: 3.75, output: 15}
claude-opus-4.6: {input: 5, cached_input: 0.50, cache_write: 6.25, output: 25}
claude-opus-5: {input: 5, cached_input: 0.50, cache_write: 6.25, output: 25}
claude-opus-5.5: {input: 4, cached_input: 0.20, cache_write: 5, output: 20}
