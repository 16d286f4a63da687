package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type sarifPlace struct {
	PhysicalLocation struct {
		ArtifactLocation struct{ URI string }
		Region           struct{ StartLine int }
	}
	Message struct{ Text string }
}

type sarifLog struct {
	Version string
	Runs    []struct {
		Tool struct {
			Driver struct{ Rules []struct{ ID string } }
		}
		Results []struct {
			RuleID, Level               string
			RuleIndex                   int
			Locations, RelatedLocations []sarifPlace
			Fixes                       []struct {
				ArtifactChanges []struct {
					Replacements []struct {
						DeletedRegion   struct{ StartLine, StartColumn, EndColumn int }
						InsertedContent struct{ Text string }
					}
				}
			}
		}
	}
}

func TestSARIF(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n" +
		"  - {name: a, image: größe, arg: [x]}\n" +
		"  - {name: a, image: b, env: [{name: PASSWORD, value: 12345678}]}\n"
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "my pod.yaml"), []byte(pod), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "twice.yaml"), []byte("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n  name: b\n"), 0o644))
	check := exec.Command("leadline", "check", "my pod.yaml", "twice.yaml", "-o", "sarif")
	check.Dir = dir
	printed, _ := check.Output()
	var log sarifLog
	require.NoError(t, json.Unmarshal(printed, &log))
	assert.Equal(t, "2.1.0", log.Version)
	assert.NotContains(t, string(printed), "12345678")

	var fixed, related []string
	for _, result := range log.Runs[0].Results {
		assert.Equal(t, result.RuleID, log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID)
		assert.Equal(t, "error", result.Level)
		for _, step := range result.RelatedLocations {
			assert.NotEmpty(t, step.Message.Text)
			related = append(related, step.PhysicalLocation.ArtifactLocation.URI)
		}
		if result.Locations[0].PhysicalLocation.ArtifactLocation.URI != "my%20pod.yaml" {
			continue
		}
		for _, fix := range result.Fixes {
			edit := fix.ArtifactChanges[0].Replacements[0]
			line := []rune(strings.Split(pod, "\n")[edit.DeletedRegion.StartLine-1])
			fixed = append(fixed, string(line[:edit.DeletedRegion.StartColumn-1])+edit.InsertedContent.Text+string(line[edit.DeletedRegion.EndColumn-1:]))
		}
	}
	assert.Equal(t, []string{"  - {name: a, image: größe, args: [x]}"}, fixed, "the fix that would write a mask into the file is left out")
	assert.Contains(t, related, "twice.yaml")
}
