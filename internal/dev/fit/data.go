package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/triage/thread"
)

// readLines parses a file of JSON Lines.
func readLines[Row any](path string) (rows []Row, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var row Row
		if err := decoder.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// readThreads returns the threads of a folder of fixtures, in order of number.
func readThreads(dir string) ([]thread.Thread, error) {
	source, err := fixtures.Open(dir)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	set, err := source.Read()
	if err != nil {
		return nil, err
	}
	comments, pulls := map[int][]thread.Comment{}, map[int][]thread.Pull{}
	for _, c := range set.Comments {
		comments[c.Issue] = append(comments[c.Issue], c)
	}
	for _, p := range set.Pulls {
		for _, number := range p.Names {
			pulls[number] = append(pulls[number], p)
		}
	}
	threads := make([]thread.Thread, len(set.Issues))
	for i, issue := range set.Issues {
		threads[i] = thread.Thread{Issue: issue, Comments: comments[issue.Number], Events: set.Events[issue.Number], Pulls: pulls[issue.Number]}
	}
	return threads, nil
}
