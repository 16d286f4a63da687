package core_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

// An upgrade is a scenario under testdata/upgrade/CHART, whose workspace also has the charts "old" and "new" of the
// charts.txtar beside it. Its request gives the values, by default values.yaml.
type upgradeCase struct {
	scenario
	charts *txtar.Archive
}

func upgradeCaseAt(t *testing.T, path string) *upgradeCase {
	archive, err := txtar.ParseFile(path)
	require.NoError(t, err)
	charts, err := txtar.ParseFile(filepath.Join(filepath.Dir(path), "charts.txtar"))
	require.NoError(t, err)
	c := &upgradeCase{scenario{path: path, archive: archive, request: core.Request{ValueFiles: []string{"values.yaml"}}}, charts}
	for line := range strings.Lines(string(archive.Comment)) {
		if label, text, _ := strings.Cut(strings.TrimSpace(line), ": "); label == "request" {
			require.NoError(t, json.Unmarshal([]byte(text), &c.request), path)
		} else if label == "expect" {
			c.expected = append(c.expected, text)
		}
	}
	return c
}

func (c *upgradeCase) workspace(options core.Options) *core.Engine {
	engine := core.New(options)
	for _, file := range slices.Concat(c.charts.Files, c.inputs()) {
		engine.Write(file.Name, file.Data)
	}
	return engine
}

func (c *upgradeCase) with(chart string) core.Request {
	request := c.request
	request.Targets = []string{chart}
	return request
}

func (c *upgradeCase) upgrade(t *testing.T, engine *core.Engine) *core.Upgrade {
	result, err := engine.Upgrade(c.with("old"), c.with("new"))
	require.NoError(t, err)
	return result
}

func TestUpgrade(t *testing.T) {
	paths, err := filepath.Glob("testdata/upgrade/*/*.txtar")
	require.NoError(t, err)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return filepath.Base(path) == "charts.txtar" }) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			c := upgradeCaseAt(t, path)
			engine := c.workspace(core.Options{})
			result := c.upgrade(t, engine)
			report := describe(&result.Report)
			assert.Equal(t, c.expected, causes(&result.Report), report)
			for _, changed := range result.Defaults {
				report += fmt.Sprintf("default %s: %v to %v\n  effect: %s\n", changed.Path, changed.Before, changed.After, changed.Effect)
			}
			snapshots := []txtar.File{{Name: wantPrefix + "report", Data: fmt.Appendf(nil, "%scomplete: %v\n", report, result.Complete)}}
			for _, change := range result.Changes {
				snapshots = append(snapshots, txtar.File{Name: wantPrefix + change.File, Data: change.After})
				engine.Write(change.File, change.After)
			}
			again := c.upgrade(t, engine)
			assert.Empty(t, again.Changes, "a second run changes nothing")
			assert.Equal(t, result.Complete, again.Complete, describe(&again.Report))

			actual := txtar.Format(&txtar.Archive{Comment: c.archive.Comment, Files: append(c.inputs(), snapshots...)})
			if updating {
				require.NoError(t, os.WriteFile(path, actual, 0o644))
				return
			}
			assert.Equal(t, string(txtar.Format(c.archive)), string(actual), "UPDATE=1 rewrites the snapshots")
		})
	}
}

func TestCarriedValuesGiveTheOldObjects(t *testing.T) {
	for _, name := range []string{"shapes", "items", "images", "switches", "unseen", "layers", "anchors", "json"} {
		c := upgradeCaseAt(t, "testdata/upgrade/shop/"+name+".txtar")
		engine := c.workspace(core.Options{})
		before, after := c.with("old"), c.with("new")
		before.Set, after.Set, after.ValueFiles = []string{"probeTimeout=5"}, []string{"probeTimeout=5"}, nil
		for _, change := range c.upgrade(t, engine).Changes {
			engine.Write("carried/"+change.File, change.After)
			after.ValueFiles = append(after.ValueFiles, "carried/"+change.File)
		}
		difference, err := engine.Diff(before, after)
		require.NoError(t, err)
		assert.Empty(t, difference.Findings, name)
		assert.Empty(t, difference.Objects, name)
	}
}

func TestUpgradeKeepsTheFormOfAFile(t *testing.T) {
	for _, name := range []string{"moves", "shapes", "application"} {
		c := upgradeCaseAt(t, "testdata/upgrade/shop/"+name+".txtar")
		c.request.HelmVersion = "3" // Helm 4 cannot read UTF-16
		clean := c.upgrade(t, c.workspace(core.Options{})).Changes[0]
		for _, form := range []string{"crlf", "byte-order mark", "utf-16"} {
			if name == "application" && form == "utf-16" {
				continue
			}
			engine := c.workspace(core.Options{})
			engine.Write(clean.File, []byte(forms[form](string(clean.Before))))
			changes := c.upgrade(t, engine).Changes
			require.NotEmpty(t, changes, "%s as %s", name, form)
			assert.Equal(t, forms[form](string(clean.After)), string(changes[0].After), "%s as %s", name, form)
		}
	}
}

func TestUpgradeLeavesAProtectedFile(t *testing.T) {
	c := upgradeCaseAt(t, "testdata/upgrade/shop/moves.txtar")
	result := c.upgrade(t, c.workspace(core.Options{ReadOnly: func(string) bool { return true }}))
	assert.Equal(t, c.expected, causes(&result.Report))
	assert.Empty(t, result.Changes)
	assert.False(t, result.Complete)
}

func TestUpgradeMasksSecrets(t *testing.T) {
	c := upgradeCaseAt(t, "testdata/upgrade/shop/moves.txtar")
	c.request.MaskSecrets = true
	result := c.upgrade(t, c.workspace(core.Options{}))
	shown, err := json.Marshal([]any{result.Report, result.Defaults, result.Changes[0].Diff})
	require.NoError(t, err)
	assert.NotContains(t, string(shown), "s3cr3t-t0ken")
	assert.Contains(t, string(result.Changes[0].After), "s3cr3t-t0ken")
}

func TestUpgradeRefusesWhatItCannotUse(t *testing.T) {
	c := upgradeCaseAt(t, "testdata/upgrade/shop/application.txtar")
	engine := c.workspace(core.Options{})
	engine.Write("other.yaml", []byte(strings.ReplaceAll(string(c.inputs()[0].Data), "chart: shop", "chart: blog")))
	for message, files := range map[string][]string{
		"there are no values to carry": nil,
		"but not both":                 {"apps.yaml", "envs/prod.yaml"},
		"deploys a chart named `shop`": {"other.yaml"},
	} {
		c.request.ValueFiles = files
		_, err := engine.Upgrade(c.with("old"), c.with("new"))
		assert.ErrorContains(t, err, message)
	}
}
