//go:build !nokustomize

package cel

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"

	"leadline/core/internal/kube/cel/library"
	"leadline/core/internal/kube/schema"
)

// rule is one entry of x-kubernetes-validations.
type rule struct {
	text, message, reason, fieldPath string
	// isOptional is set where oldSelf is an optional value, so that the rule also runs without one.
	isOptional bool
	// Each is compiled on the first call. The second is nil without a messageExpression.
	test, wording func() (*program, error)
}

type program struct {
	cel.Program
	usesOldSelf bool
	price       textPrice
}

var baseEnv = sync.OnceValues(library.NewEnv)

func rulesOf(as *schema.Type) []*rule {
	if limitsOf(as).Rules == nil {
		return nil
	}
	return as.Custom.Rules.Prepared(func(written []any) any {
		var all []*rule
		scopes := map[bool]func() (*cel.Env, error){}
		for _, isOptional := range []bool{false, true} {
			scopes[isOptional] = sync.OnceValues(func() (*cel.Env, error) { return scope(as, isOptional) })
		}
		for _, entry := range written {
			words, _ := entry.(map[string]any)
			text := func(key string) string {
				value, _ := words[key].(string)
				return strings.TrimSpace(value)
			}
			one := &rule{
				text: text("rule"), message: text("message"), reason: text("reason"), fieldPath: text("fieldPath"),
				isOptional: words["optionalOldSelf"] == true,
			}
			one.test = compileLater(scopes[one.isOptional], one.text)
			if wording := text("messageExpression"); wording != "" {
				one.wording = compileLater(scopes[one.isOptional], wording)
			}
			all = append(all, one)
		}
		return all
	}).([]*rule)
}

// scope declares self and oldSelf. The types choose among overloads, and so decide what a call costs.
func scope(as *schema.Type, isOptional bool) (*cel.Env, error) {
	base, err := baseEnv()
	if err != nil {
		return nil, err
	}
	known := &objectTypes{Provider: base.CELTypeProvider(), names: map[*schema.Type]string{}, named: map[string]*schema.Type{}}
	self := known.typeOf(as)
	oldSelf := self
	if isOptional {
		oldSelf = cel.OptionalType(self)
	}
	return base.Extend(cel.CustomTypeProvider(known), cel.Variable("self", self), cel.Variable("oldSelf", oldSelf))
}

func compileLater(scope func() (*cel.Env, error), text string) func() (*program, error) {
	return sync.OnceValues(func() (*program, error) {
		env, err := scope()
		if err != nil {
			return nil, err
		}
		checked, issues := env.Compile(text)
		if issues.Err() != nil {
			return nil, errors.New(strings.TrimSuffix(issues.Errors()[0].Message, " (in container '')"))
		}
		compiled := &program{price: priceOfText(checked.NativeRep())}
		for _, reference := range checked.NativeRep().ReferenceMap() {
			compiled.usesOldSelf = compiled.usesOldSelf || reference.Name == "oldSelf"
		}
		compiled.Program, err = library.Program(env, checked, counting(compiled.price))
		return compiled, err
	})
}

// objectTypes names each object of a schema when an expression first reaches it.
type objectTypes struct {
	types.Provider
	mutex sync.Mutex
	names map[*schema.Type]string
	named map[string]*schema.Type
}

func (o *objectTypes) typeOf(as *schema.Type) *types.Type {
	switch as.Form {
	case schema.Object:
		o.mutex.Lock()
		defer o.mutex.Unlock()
		if o.names[as] == "" {
			o.names[as] = "object#" + strconv.Itoa(len(o.names))
			o.named[o.names[as]] = as
		}
		return types.NewObjectType(o.names[as])
	case schema.Map:
		return types.NewMapType(types.StringType, o.typeOf(as.Element()))
	case schema.List:
		return types.NewListType(o.typeOf(as.Element()))
	case schema.String:
		return typeOfText(as)
	case schema.Bool:
		return types.BoolType
	case schema.Int64:
		return types.IntType
	case schema.Number:
		return types.DoubleType
	}
	return types.DynType
}

func typeOfText(as *schema.Type) *types.Type {
	switch format := limitsOf(as).Format; {
	case as.Form != schema.String:
	case format == "byte":
		return types.BytesType
	case format == "duration":
		return types.DurationType
	case format == "date", format == "date-time":
		return types.TimestampType
	}
	return types.StringType
}

func (o *objectTypes) lookup(name string) *schema.Type {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.named[name]
}

func (o *objectTypes) FindStructType(name string) (*types.Type, bool) {
	if o.lookup(name) == nil {
		return o.Provider.FindStructType(name)
	}
	return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
}

func (o *objectTypes) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	as := o.lookup(name)
	if as == nil {
		return o.Provider.FindStructFieldType(name, field)
	}
	if field = unescape(field); as.Field(field) == nil {
		return nil, false
	}
	return &types.FieldType{Type: o.typeOf(fieldType(as, field))}, true
}

var (
	escapes  = strings.NewReplacer("__underscores__", "__", "__dot__", ".", "__dash__", "-", "__slash__", "/")
	keywords = []string{
		"true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function", "if", "import", "let", "loop",
		"package", "namespace", "return", "var", "void", "while",
	}
)

// unescape returns the property that a rule means by `x__dash__y` or `__namespace__`.
func unescape(name string) string {
	if !strings.Contains(name, "__") {
		return name
	}
	if word := strings.Trim(name, "_"); name == "__"+word+"__" && slices.Contains(keywords, word) {
		return word
	}
	return escapes.Replace(name)
}
