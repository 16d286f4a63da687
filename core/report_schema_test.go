package core_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

const reportSchema = "../schemas/report.schema.json"

// Masking is on, as it is in the command.
func TestReportsFitTheirSchema(t *testing.T) {
	schema, err := jsonschema.Compile(reportSchema)
	require.NoError(t, err)
	for _, s := range scenarios(t) {
		s.request.MaskSecrets = true
		report, err := s.engine(t).Check(s.request)
		require.NoError(t, err)
		encoded, err := json.Marshal(report)
		require.NoError(t, err)
		var decoded any
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		assert.NoError(t, schema.Validate(decoded), s.path)
	}
}

func TestReportSchemaNamesEveryField(t *testing.T) {
	schema, err := jsonschema.Compile(reportSchema)
	require.NoError(t, err)
	assertDescribes(t, schema, reflect.TypeFor[core.Report]())
}

func assertDescribes(t *testing.T, schema *jsonschema.Schema, goType reflect.Type) {
	switch goType.Kind() {
	case reflect.Pointer:
		assertDescribes(t, schema, goType.Elem())
	case reflect.Slice:
		assertDescribes(t, schema.Items.(*jsonschema.Schema), goType.Elem())
	case reflect.Struct:
		described := properties(schema)
		for _, field := range reflect.VisibleFields(goType) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !field.Anonymous && assert.Contains(t, described, name, "in %s", goType) {
				assertDescribes(t, described[name], field.Type)
				delete(described, name)
			}
		}
		assert.Empty(t, described, "%s lacks fields that the schema promises", goType)
	}
}

func properties(schema *jsonschema.Schema) map[string]*jsonschema.Schema {
	if schema.Ref != nil {
		return properties(schema.Ref)
	}
	all := map[string]*jsonschema.Schema{}
	maps.Copy(all, schema.Properties)
	for _, part := range schema.AllOf {
		maps.Copy(all, properties(part))
	}
	return all
}
