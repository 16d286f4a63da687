package core_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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

func TestACheckAfterAnEditSaysWhatAFreshOneDoes(t *testing.T) {
	for index, s := range scenarios(t) {
		if !isOfRepository.MatchString(s.path) || strings.Contains(s.path, "limit") {
			continue
		}
		request, files := s.request, s.files(t)
		request.Targets, request.ValueFiles, request.Deployment = nil, nil, ""
		warm, fresh, random := s.engine(t), s.engine(t), rand.New(rand.NewPCG(uint64(index), 2))
		_, err := warm.Check(request)
		require.NoError(t, err, s.path)
		chosen := files[random.IntN(len(files))]
		text := []byte(mistype(random, string(chosen.Data)))
		warm.Write(chosen.Name, text)
		fresh.Write(chosen.Name, text)
		want, err := fresh.Check(request)
		require.NoError(t, err, s.path)
		got, err := warm.Check(request)
		require.NoError(t, err, s.path)
		assert.Equal(t, withoutAddresses(want), withoutAddresses(got), "%s with %s:\n%s", s.path, chosen.Name, text)
	}
}

// withoutAddresses allows for a template that prints its whole context, pointers and all.
func withoutAddresses(report *core.Report) string {
	return regexp.MustCompile(`0x[0-9a-f]+`).ReplaceAllString(describe(report)+fmt.Sprint(report.Coverage, report.Deployments), "")
}
