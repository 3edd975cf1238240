// Fit scores the weights that rank duplicates and files, and fits them again:
//
//	go run ./internal/dev/fit duplicates DIR...
//
// Each DIR is a folder of data. docs/quality.md describes the data and the output.
package main

import (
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
	return errors.New("usage: fit duplicates DIR...")
}
