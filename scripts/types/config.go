package main

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/invopop/jsonschema"

	"leadline/core"
)

// notInputs are the fields of a request that are no flags for the input, and so no settings of a target.
var notInputs = []string{
	"targets", "root", "config", "baseline", "deployment", "exclude", "ignore", "maskSecrets", "skipProofs", "whole", "follow", "namesFromRoot",
	"noBaseline", "allBranches",
}

type object = map[string]any

// configSchema describes .leadline.yaml. A test of core gives each of its keys to the engine.
func configSchema(reflector jsonschema.Reflector) ([]byte, error) {
	reflector.ExpandedStruct = true
	request, inputs := reflector.Reflect(core.Request{}).Properties, object{}
	for field := request.Oldest(); field != nil; field = field.Next() {
		if !slices.Contains(notInputs, field.Key) {
			inputs[field.Key] = field.Value
		}
	}
	// A version is read as it is written, with or without quotes.
	for _, key := range []string{"kubeVersion", "helmVersion", "argocdVersion", "fluxVersion"} {
		inputs[key] = object{"type": []string{"string", "number"}}
	}
	with := func(required string, others object) object {
		maps.Copy(others, inputs)
		return object{"type": "object", "required": []string{required}, "additionalProperties": false, "properties": others}
	}
	var rules []string
	for _, rule := range core.Rules() {
		rules = append(rules, rule.Name)
	}
	schema := with("version", object{
		"version": object{"const": 1}, "exclude": request.Value("exclude"), "baseline": request.Value("baseline"),
		"rules": object{"type": "object", "propertyNames": object{"enum": rules}, "additionalProperties": object{"const": "off"}},
		"targets": object{
			"description": "What is deployed from outside the repository.", "type": "array", "items": with("path", object{"path": object{"type": "string"}}),
		},
	})
	maps.Copy(schema, object{"$schema": "http://json-schema.org/draft-07/schema#", "$comment": generated, "title": ".leadline.yaml"})
	encoded, err := json.MarshalIndent(schema, "", "  ")
	return append(encoded, '\n'), err
}
