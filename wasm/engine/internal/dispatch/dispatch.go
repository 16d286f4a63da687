// Package dispatch calls the methods of a core.Engine by name, with JSON in and out. It knows nothing of JavaScript,
// so that it can be tested natively.
package dispatch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"leadline/core"
)

// basedRequest may have a base, which core takes apart from it.
type basedRequest struct {
	core.Request
	Base *core.Base `json:"base"`
}

// arguments holds those of every method.
type arguments struct {
	Request basedRequest `json:"request"`
	Before  core.Request `json:"before"`
	Subject core.Subject `json:"subject"`
	Cursor  core.Cursor  `json:"cursor"`
	Value   core.Value   `json:"value"`
	Paste   core.Paste   `json:"paste"`
	Name    string       `json:"name"`
	Text    string       `json:"text"`
	Line    int          `json:"line"`
	Keep    []int        `json:"keep"`
	// WithoutKustomize is set when the other build could not be loaded.
	WithoutKustomize bool `json:"withoutKustomize"`
}

// failure's codes are those of Answer in site/engine/src/protocol.ts.
type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Call answers with {"result": ...} or {"error": {"code", "message"}}. It never panics.
func Call(engine *core.Engine, method string, input []byte) (answer []byte) {
	defer func() {
		if reason := recover(); reason != nil {
			answer = fail("internal", fmt.Sprintf("leadline has a bug that these files bring out: %v", reason))
		}
	}()
	var given arguments
	decoder := json.NewDecoder(bytes.NewReader(input))
	// A misspelt option would otherwise be a check of something else, and pass.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&given); err != nil {
		return fail("request", malformed(err))
	}
	if given.WithoutKustomize {
		engine = core.WithoutKustomize(engine)
	}
	if base := given.Request.Base; base != nil {
		engine = core.Since(engine, *base)
	}
	result, err := run(engine, method, given)
	if errors.Is(err, core.ErrNeedsKustomize) {
		return fail("kustomize", err.Error())
	}
	if err != nil {
		return fail("request", err.Error())
	}
	if answer, err = json.Marshal(map[string]any{"result": result}); err != nil {
		return fail("internal", "the result cannot be written as JSON: "+err.Error())
	}
	return answer
}

func run(engine *core.Engine, method string, given arguments) (any, error) {
	request := given.Request.Request
	switch method {
	case "check":
		return engine.Check(request)
	case "baseline":
		return baseline(engine, request)
	case "render":
		return engine.Render(request)
	case "fix":
		return engine.Fix(request)
	case "values":
		return engine.Values(request)
	case "why":
		return engine.Why(request, given.Text)
	case "trace":
		return engine.Trace(request, given.Name, given.Line)
	case "uses":
		return engine.Uses(request, given.Name, given.Line)
	case "usesOf":
		return engine.UsesOf(request, given.Value)
	case "members":
		return engine.Members(given.Name)
	case "identify":
		return core.Identify(given.Text), nil
	case "place":
		return engine.Place(request.Root, given.Paste)
	case "reproduce":
		return engine.Reproduce(request, given.Text)
	case "diff":
		return engine.Diff(given.Before, request)
	case "migrate":
		return engine.Migrate(request)
	case "upgrade":
		return engine.Upgrade(given.Before, request)
	case "schema":
		return engine.Schema(request)
	case "describe":
		return engine.Describe(request, given.Subject)
	case "terms":
		return engine.Terms(request, given.Cursor)
	case "secrets":
		return engine.Secrets(request, given.Keep...)
	case "prove":
		return engine.Prove(request, given.Text)
	case "outputs":
		return engine.Outputs(request, given.Text)
	case "locate":
		return engine.Locate(request, given.Name)
	case "survey":
		return engine.Survey(request.Root), nil
	}
	return nil, fmt.Errorf("there is no method %q", method)
}

// baseline holds the findings of the present baseline too, since it is to take its place.
func baseline(engine *core.Engine, request core.Request) (string, error) {
	request.NoBaseline, request.SkipProofs = true, true
	report, err := engine.Check(request)
	if err != nil {
		return "", err
	}
	return report.Baseline(), nil
}

func malformed(err error) string {
	if wrong, isType := errors.AsType[*json.UnmarshalTypeError](err); isType {
		// The path has a step for the embedded struct.
		return fmt.Sprintf("`%s` cannot be a JSON %s", strings.Replace(wrong.Field, ".Request.", ".", 1), wrong.Value)
	}
	return "the request is not valid: " + strings.TrimPrefix(err.Error(), "json: ")
}

func fail(code, message string) []byte {
	answer, _ := json.Marshal(map[string]failure{"error": {code, message}})
	return answer
}
