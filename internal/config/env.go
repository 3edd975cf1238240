package config

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Env is the variables that docket itself reads. The model's, tracing's and
// gh's are read by the packages that they belong to.
type Env struct {
	SpecDir   string
	NoModel   bool
	Debug     bool
	WriteMode bool
	DryRun    bool
	EvalModel bool
	Bot       string
}

// ReadEnv reads the variables. A switch with an unclear value is an error,
// because guessing wrong about a dry run would post.
func ReadEnv(getenv func(string) string) (Env, error) {
	var err error
	on := func(name string) bool {
		value := getenv(name)
		switch strings.ToLower(strings.TrimSpace(value)) {
		case "true", "1", "yes", "on":
			return true
		case "", "false", "0", "no", "off":
		default:
			err = fmt.Errorf("%s is %q: set it to true or false", name, value)
		}
		return false
	}
	env := Env{
		SpecDir:   getenv("SUPPORTBOT_SPEC_DIR"),
		NoModel:   on("SUPPORTBOT_NO_LLM"),
		Debug:     on("SUPPORTBOT_DEBUG"),
		WriteMode: on("SUPPORTBOT_WRITE_MODE"),
		DryRun:    on("SUPPORTBOT_DRY_RUN"),
		EvalModel: on("SUPPORTBOT_EVAL_USE_LLM"),
		Bot:       cmp.Or(getenv("SUPPORTBOT_USERNAME"), getenv("SUPPORTBOT_BOT_USERNAME"), "github-actions[bot]"),
	}
	return env, err
}

// LoadEnvFile sets the variables in a .env file that are not set already.
func LoadEnvFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--env-file: %w", err)
	}
	variables, err := godotenv.Unmarshal(Text(data))
	if err != nil { // not wrapped: its message quotes the file, secrets and all
		return fmt.Errorf("%s is not a .env file: each line must be NAME=value", path)
	}
	for name, value := range variables {
		if os.Getenv(name) == "" {
			err = cmp.Or(err, os.Setenv(name, value))
		}
	}
	return err
}

// Text decodes a file that a person saved: UTF-8, or UTF-16 with a byte order mark.
func Text(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // these decoders do not fail
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}
