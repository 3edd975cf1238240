package config

import (
	"errors"
	"fmt"
	"strings"
)

// Keybinding hands the issue on screen to a command, when a key is pressed in the console.
type Keybinding struct {
	Key        string `yaml:"key"`
	Name       string `yaml:"name"`
	Command    string `yaml:"command"`    // a script for the shell, which is run as it stands
	Background bool   `yaml:"background"` // it leaves the terminal to the console
}

// check leaves the key itself to the console, which knows its own.
func (k Keybinding) check() error {
	switch {
	case k.Key == "" || strings.TrimSpace(k.Name) == "" || strings.TrimSpace(k.Command) == "":
		return errors.New("each of keybindings needs a key, a name and a command")
	case strings.Contains(k.Command, ".IssueNumber") || strings.Contains(k.Command, ".RepoName"): // as gh-dash has them
		return fmt.Errorf(`key %q: a command is not a template: use "$DOCKET_ISSUE" and "$DOCKET_REPO"`, k.Key)
	}
	return nil
}
