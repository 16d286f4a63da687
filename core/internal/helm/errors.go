package helm

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Helm words a template's error by taking text/template's sentence apart at each colon. So does this file, since
// the result depends on where those colons happen to be.

func parseFailure(output *Output) *Failure {
	parts := strings.Split(output.Err.Error(), ": ")
	upstream := fmt.Sprintf("parse error at (%s): %s", parts[min(1, len(parts)-1)], parts[len(parts)-1])
	failure := fail(StageParse, BadSyntax, output.Err.Span(), upstream, "the template does not parse: %s", output.Err.Message)
	if failure.Scope, failure.Output = output.Scope, output; output.Err.Kind == tmpl.Limit {
		failure.Reason, failure.Message, failure.Upstream = OverLimit, output.Err.Message, ""
	}
	return failure
}

func executeFailure(output *Output, version *Version) *Failure {
	err := output.Err
	failure := fail(StageExecute, Invalid, top(output.Template), err.Error(), "the template stops: %s", err.Message)
	failure.Scope, failure.Output = output.Scope, output
	for _, site := range slices.Backward(err.Site.Stack()) {
		if site.Frame.File.Role != source.Argument && !site.Span().IsZero() {
			failure.At = site.Span()
			break
		}
	}
	switch {
	case err.Kind == tmpl.CallFailed && (err.Name == "required" || err.Name == "fail"):
		failure.Upstream = fmt.Sprintf("execution error at (%s): %v", strings.SplitN(failure.Upstream, ": ", 3)[1], err.Cause)
		failure.Message = fmt.Sprintf("the chart refuses to render: %v", err.Cause)
	case err.Kind == tmpl.Limit:
		// Only the limit on includes is Helm's.
		if failure.Reason = OverLimit; err.Name == "" {
			failure.Message, failure.Upstream = err.Message, ""
		} else {
			failure.Message = fmt.Sprintf("%s includes itself more often than Helm's limit of 1000 levels", code(err.Name))
			failure.Upstream = abridged(failure.Upstream)
		}
	case version.has(helm4):
		failure.Upstream = byFrame(failure.Upstream)
	}
	return failure
}

// abridged keeps both ends of a sentence that names each of a thousand calls.
func abridged(sentence string) string {
	const kept = 400
	if len(sentence) <= 2*kept {
		return sentence
	}
	return strings.ToValidUTF8(sentence[:kept]+" … "+sentence[len(sentence)-kept:], "")
}

// byFrame breaks an error into three lines for each include, as Helm 4 does. Helm gives up, and leaves the sentence
// whole, where any other function has a part in it.
func byFrame(sentence string) string {
	var frames []string
	for rest := sentence; rest != ""; {
		if strings.HasPrefix(rest, "template: no template ") {
			frames = append(frames, rest)
			break
		}
		place, action, isFrame := strings.Cut(strings.TrimPrefix(rest, "template: "), ": executing ")
		action, message, hasMessage := strings.Cut(action, ">: ")
		inner, isInclude := strings.CutPrefix(message, "error calling include: ")
		if !isFrame || !hasMessage || !isInclude && strings.HasPrefix(message, "error calling ") {
			return sentence
		}
		message, _, _ = strings.Cut(message, " template:")
		frames = append(frames, fmt.Sprintf("%s\n  executing %s>:\n    %s", place, action, message))
		if rest = inner; !isInclude {
			break
		}
	}
	return strings.TrimSpace(strings.Join(slices.Compact(frames), "\n"))
}
