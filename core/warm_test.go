package core_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"leadline/core"
)

// Scenarios share names and much of their text, so one engine that goes through them all meets every stale cache.
func TestAWarmEngineSaysWhatAFreshOneDoes(t *testing.T) {
	warm, held := core.New(core.Options{}), map[string]bool{}
	for _, s := range scenarios(t) {
		fresh, present := s.engine(t), map[string]bool{}
		for _, file := range s.files(t) {
			warm.Write(file.Name, file.Data)
			present[file.Name] = true
		}
		for name := range held {
			if !present[name] {
				warm.Remove(name)
			}
		}
		held = present

		want, err := fresh.Check(s.request)
		require.NoError(t, err, s.path)
		got, err := warm.Check(s.request)
		require.NoError(t, err, s.path)
		require.Equal(t, describe(want), describe(got), s.path)
	}
}
