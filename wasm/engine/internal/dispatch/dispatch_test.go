package dispatch_test

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"

	"leadline/core"
	"leadline/wasm/engine/internal/dispatch"
)

type panicking struct{}

func (panicking) Open(string) (fs.File, error) { panic("out of order") }

func TestAPanicIsAnErrorAndTheEngineLivesOn(t *testing.T) {
	engine := core.New(core.Options{FS: panicking{}})
	answer := dispatch.Call(engine, "members", []byte(`{"name": "chart.tgz"}`))
	assert.JSONEq(t, `{"error": {"code": "internal", "message": "leadline has a bug that these files bring out: out of order"}}`, string(answer))

	engine.Write("chart.tgz", []byte("plain text, and no archive"))
	assert.Contains(t, string(dispatch.Call(engine, "members", []byte(`{"name": "chart.tgz"}`))), `"code":"request"`)
}

func TestMalformedRequestsAreNamed(t *testing.T) {
	for input, message := range map[string]string{
		`{"request": {"valuesFiles": []}}`:     `unknown field \"valuesFiles\"`,
		`{"request": {"targets": "chart"}}`:    "`request.targets` cannot be a JSON string",
		`{"request": {"targets": ["absent"]}}`: "cannot read absent",
	} {
		answer := string(dispatch.Call(core.New(core.Options{}), "check", []byte(input)))
		assert.Contains(t, answer, `"code":"request"`)
		assert.Contains(t, answer, message)
	}
}
