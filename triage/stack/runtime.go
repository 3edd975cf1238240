package stack

import (
	"slices"
	"strings"
)

var (
	runtimeSymbols = []string{
		"runtime.", "runtime/", "testing.", "reflect.", "sync.", // Go
		"java.", "javax.", "jdk.", "sun.", "kotlin.", "System.", // the JVM and .NET
		"std::", "core::", "alloc::", "<std::", "<core::", "<alloc::", "rust_", // Rust and C++
		"__GI_", "__assert", "__libc", "__pthread", "__asan", "__interceptor", "__sanitizer", "__cxa", "pthread_", // C
	}
	runtimeFunctions = []string{"panic", "abort", "raise", "gsignal", "kill", "free", "malloc", "memcpy", "memmove", "strlen"}
	runtimePaths     = []string{"node:", "/lib/python", "/Lib/", "/lib/ruby/", "/library/std/", "/library/core/", "/libcore/", "/libstd/"}
)

// InRuntime reports whether a frame is in a language's runtime or standard
// library, which unrelated failures pass through alike.
func (f Frame) InRuntime() bool {
	installed := strings.Contains(f.Path, "-packages/") || strings.Contains(f.Path, "/gems/")
	return slices.Contains(runtimeFunctions, f.Symbol) ||
		slices.ContainsFunc(runtimeSymbols, func(prefix string) bool { return strings.HasPrefix(f.Symbol, prefix) }) ||
		!installed && slices.ContainsFunc(runtimePaths, func(part string) bool { return strings.Contains(f.Path, part) })
}
