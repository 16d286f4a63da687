package tmpl

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template" //nolint:depguard // only for its escaping functions; the linker drops the executor

	"github.com/Masterminds/sprig/v3"

	"leadline/core/internal/source"
)

// Funcs maps names to functions, as text/template's FuncMap does.
type Funcs map[string]any

// Sprig returns sprig's functions, less those that read the environment. Where sprig's order of keys is random, this
// one's is sorted, so that runs can be compared. getHostByName resolves nothing.
func Sprig() Funcs {
	funcs := sprig.GenericFuncMap()
	delete(funcs, "env")
	delete(funcs, "expandenv")
	funcs["getHostByName"] = func(string) string { return "" }
	addMerges(funcs)
	// Sprig copies the list by reflection, and charts append in loops.
	push := funcs["append"].(func(any, any) []any)
	funcs["append"] = func(list, item any) []any {
		if items, isPlain := list.([]any); isPlain {
			return append(append(make([]any, 0, len(items)), items...), item)
		}
		return push(list, item)
	}
	funcs["keys"] = func(dicts ...map[string]any) []string {
		keys := []string{}
		for _, dict := range dicts {
			keys = append(keys, slices.Sorted(maps.Keys(dict))...)
		}
		return keys
	}
	funcs["values"] = func(dict map[string]any) []any {
		values := make([]any, 0, len(dict))
		for _, key := range slices.Sorted(maps.Keys(dict)) {
			values = append(values, dict[key])
		}
		return values
	}
	return funcs
}

// Dialect is what a tool adds to the template language.
type Dialect struct {
	Funcs Funcs
	// Nested adds include and tpl, as Helm has them.
	Nested bool
	// TplLevels, if it is not 0, adds tpl alone, which may call itself that deep.
	TplLevels int
	// Method returns a receiver's bound method, or nil. It may be nil. Methods go by table, because one look-up by
	// reflection would stop the linker from dropping any. Those of times and versions are built in.
	Method func(receiver any, name string) any
	// TypeNames gives, for the names of our Go types, those that the real tool shows in errors, typeOf and %T.
	TypeNames map[string]string
}

// Library is a dialect made ready for use. It is safe for concurrent use.
type Library struct {
	dialect Dialect
	// names is what the parser accepts as a function.
	names     Funcs
	renamer   *strings.Replacer
	functions sync.Map
	strings   source.Cache[string, *Parsed]
	results   source.Cache[string, outcome]
	patterns  source.Cache[string, pattern]
}

// NewLibrary prepares a dialect.
func NewLibrary(dialect Dialect) *Library {
	library := &Library{dialect: dialect}
	library.names = Funcs{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
	}
	for name, fn := range builtins() {
		fn.name, fn.traits, fn.pace = name, shallow, 1
		library.names[name] = fn
	}
	maps.Copy(library.names, dialect.Funcs)
	params := []reflect.Type{reflect.TypeFor[string](), anyType}
	if dialect.Nested {
		library.names["include"] = &function{name: "include", params: params, nested: (*Run).include}
	}
	if dialect.Nested || dialect.TplLevels > 0 {
		library.names["tpl"] = &function{name: "tpl", params: params, nested: (*Run).tpl}
	}
	library.showTypeNames()
	return library
}

// FunctionNames returns the names that templates can call, in order.
func (l *Library) FunctionNames() []string { return slices.Sorted(maps.Keys(l.names)) }

// HasFunction reports whether templates can call a name.
func (l *Library) HasFunction(name string) bool {
	_, found := l.names[name]
	return found
}

func (l *Library) showTypeNames() {
	var pairs []string
	// Longer names go first, since one may begin with another.
	for _, ours := range slices.Backward(slices.Sorted(maps.Keys(l.dialect.TypeNames))) {
		pairs = append(pairs, ours, l.dialect.TypeNames[ours])
	}
	if l.renamer = strings.NewReplacer(pairs...); len(pairs) == 0 {
		return
	}
	typeOf := func(data any) string { return l.rename(fmt.Sprintf("%T", data)) }
	l.names["typeOf"] = typeOf
	l.names["typeIs"] = func(name string, data any) bool { return name == typeOf(data) }
	l.names["typeIsLike"] = func(name string, data any) bool {
		return name == strings.TrimPrefix(typeOf(data), "*") || name == typeOf(data)
	}
	l.names["printf"] = func(format string, args ...any) string {
		text := fmt.Sprintf(format, args...)
		if strings.Contains(format, "%T") {
			return l.rename(text)
		}
		return text
	}
}

func (l *Library) rename(text string) string { return l.renamer.Replace(text) }

func (l *Library) function(name string) *function {
	if fn, ready := l.names[name].(*function); ready {
		return fn
	}
	fn, found := l.functions.Load(name)
	if !found {
		fn, _ = l.functions.LoadOrStore(name, wrap(name, l.names[name]))
	}
	return fn.(*function)
}

func (l *Library) method(receiver value, name string) *function {
	if receiver.data == nil {
		return nil
	}
	if receiver.addressable {
		receiver.data = receiver.address()
	}
	bound := l.boundMethod(receiver.data, name)
	if pointer := reflect.ValueOf(receiver.data); bound == nil && pointer.Kind() == reflect.Pointer && !pointer.IsNil() {
		bound = l.boundMethod(pointer.Elem().Interface(), name)
	}
	if bound == nil {
		return nil
	}
	return wrap(name, bound)
}

func (l *Library) boundMethod(receiver any, name string) any {
	if l.dialect.Method != nil {
		if bound := l.dialect.Method(receiver, name); bound != nil {
			return bound
		}
	}
	return standardMethod(receiver, name)
}

type outcome struct {
	result any
	err    error
}

// remember saves calling a pure function again with the same arguments.
func (l *Library) remember(fn *function, args []any) (any, error) {
	key := callKey(fn, args)
	kept := l.results.Get(key, 2*len(key)+64, func() outcome {
		result, err := fn.call(args)
		return outcome{result, err}
	})
	return kept.result, kept.err
}

func callKey(fn *function, args []any) string {
	key := []byte(fn.name)
	for _, arg := range args {
		key = fmt.Appendf(key, " %#v", arg)
	}
	return string(key)
}
