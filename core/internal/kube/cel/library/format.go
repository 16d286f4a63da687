package library

import (
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"leadline/core/internal/kube/naming"
	"leadline/core/internal/kube/object"
)

type format struct {
	name string
	// problem says what is wrong with a text, or returns "".
	problem func(string) string
}

func letterLabel(text string) string {
	if text != "" && text[0] >= '0' && text[0] <= '9' {
		return "it must start with a letter"
	}
	return naming.DNSLabel(text)
}

// asPrefix lets a name end in a dash.
func asPrefix(problem func(string) string) func(string) string {
	return func(text string) string {
		if len(text) > 1 && strings.HasSuffix(text, "-") {
			text = text[:len(text)-2] + "a"
		}
		return problem(text)
	}
}

func formats() []cel.EnvOption {
	known := map[string]func(string) string{
		"dns1123Label": naming.DNSLabel, "dns1123LabelPrefix": asPrefix(naming.DNSLabel),
		"dns1123Subdomain": naming.Subdomain, "dns1123SubdomainPrefix": asPrefix(naming.Subdomain),
		"dns1035Label": letterLabel, "dns1035LabelPrefix": asPrefix(letterLabel),
		"qualifiedName": naming.LabelKey, "labelValue": naming.LabelValue,
	}
	for _, name := range []string{"uri", "uuid", "byte", "date", "datetime"} {
		known[name] = func(text string) string {
			if object.HasFormat(text, name) {
				return ""
			}
			return "it does not have the format " + name
		}
	}
	named := newClass("NamedFormat", func(a, b format) int { return strings.Compare(a.name, b.name) })
	all := []cel.EnvOption{
		function("format.named", signature{cel.StringType, cel.OptionalType(named.Type)}, func(args ...ref.Val) ref.Val {
			if name := text(args[0]); known[name] != nil {
				return types.OptionalOf(named.new(format{name, known[name]}))
			}
			return types.OptionalNone
		}),
		method("validate", signature{named.Type, cel.StringType, cel.OptionalType(cel.ListType(cel.StringType))}, func(args ...ref.Val) ref.Val {
			if problem := named.content(args[0]).problem(text(args[1])); problem != "" {
				return types.OptionalOf(texts([]string{problem}))
			}
			return types.OptionalNone
		}),
	}
	for name, problem := range known {
		all = append(all, function("format."+name, signature{named.Type}, func(...ref.Val) ref.Val { return named.new(format{name, problem}) }))
	}
	return all
}
