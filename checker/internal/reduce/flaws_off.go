//go:build !flaws

package reduce

// FlawsBuiltIn says whether a Flaw has any effect.
const FlawsBuiltIn = false
