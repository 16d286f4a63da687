package rules

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"leadline/core/internal/kube/schema"
)

// A misspelt or doubled name would switch its rules off in silence.
func TestTablesNameRealTypesOnce(t *testing.T) {
	_, newest := schema.Known()
	var seen []string
	for _, part := range tables {
		for name := range part() {
			assert.NotNil(t, schema.Named(name, newest), name)
			assert.False(t, slices.Contains(seen, name), "%s is in two tables", name)
			seen = append(seen, name)
		}
	}
	for gated := range gatedUntil() {
		assert.NotNil(t, schema.Named(gated[0], newest).Field(gated[1]), gated)
	}
}
