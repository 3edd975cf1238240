// Fit scores the weights that rank duplicates and files, and fits them again:
//
//	go run ./internal/dev/fit duplicates DIR...
//	go run ./internal/dev/fit files DIR GIT_DIR...
//
// Each DIR is one project's fixtures with their truth, as `docket export` writes
// them. docs/quality.md describes the output.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) > 1 && args[0] == "duplicates" {
		return fitDuplicates(os.Stdout, args[1:])
	}
	if len(args) > 1 && len(args)%2 == 1 && args[0] == "files" {
		return fitFiles(context.Background(), os.Stdout, args[1:])
	}
	return errors.New("usage: fit duplicates DIR [DIR...] | fit files DIR GIT_DIR [DIR GIT_DIR...]")
}
