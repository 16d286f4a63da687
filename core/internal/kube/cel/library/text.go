package library

import (
	"net/url"
	"regexp"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"github.com/blang/semver/v4"
)

func patterns() []cel.EnvOption {
	search := func(find func(*regexp.Regexp, []ref.Val) ref.Val) binding {
		return func(args ...ref.Val) ref.Val {
			pattern, err := regexp.Compile(text(args[1]))
			if err != nil {
				return types.WrapErr(err)
			}
			return find(pattern, args)
		}
	}
	first := search(func(pattern *regexp.Regexp, args []ref.Val) ref.Val {
		return types.String(pattern.FindString(text(args[0])))
	})
	all := search(func(pattern *regexp.Regexp, args []ref.Val) ref.Val {
		most := types.IntNegOne
		if len(args) > 2 {
			most = args[2].(types.Int)
		}
		return texts(pattern.FindAllString(text(args[0]), int(most)))
	})
	return []cel.EnvOption{
		method("find", signature{cel.StringType, cel.StringType, cel.StringType}, first),
		method("findAll", signature{cel.StringType, cel.StringType, cel.ListType(cel.StringType)}, all),
		method("findAll", signature{cel.StringType, cel.StringType, cel.IntType, cel.ListType(cel.StringType)}, all),
	}
}

func urls() []cel.EnvOption {
	address := newClass("URL", byText[*url.URL])
	parse := func(args ...ref.Val) (*url.URL, error) {
		// The first refuses a relative URL, but takes a fragment for a part of the path.
		if _, err := url.ParseRequestURI(text(args[0])); err != nil {
			return nil, err
		}
		return url.Parse(text(args[0]))
	}
	return append(address.parsers("url", "isURL", parse),
		address.getter("getScheme", cel.StringType, func(u *url.URL) any { return u.Scheme }),
		address.getter("getHost", cel.StringType, func(u *url.URL) any { return u.Host }),
		address.getter("getHostname", cel.StringType, func(u *url.URL) any { return u.Hostname() }),
		address.getter("getPort", cel.StringType, func(u *url.URL) any { return u.Port() }),
		address.getter("getEscapedPath", cel.StringType, func(u *url.URL) any { return u.EscapedPath() }),
		address.getter("getQuery", cel.MapType(cel.StringType, cel.ListType(cel.StringType)), func(u *url.URL) any {
			return map[string][]string(u.Query())
		}))
}

func versions() []cel.EnvOption {
	version := newClass("Semver", semver.Version.Compare)
	parse := func(args ...ref.Val) (semver.Version, error) {
		if len(args) > 1 && args[1] == types.True && !strings.Contains(text(args[0]), " ") {
			return semver.ParseTolerant(text(args[0]))
		}
		return semver.Parse(text(args[0]))
	}
	all := append(version.parsers("semver", "isSemver", parse), version.parsers("semver", "isSemver", parse, cel.BoolType)...)
	return append(append(all, version.comparisons()...),
		version.getter("major", cel.IntType, func(v semver.Version) any { return int64(v.Major) }),
		version.getter("minor", cel.IntType, func(v semver.Version) any { return int64(v.Minor) }),
		version.getter("patch", cel.IntType, func(v semver.Version) any { return int64(v.Patch) }))
}
