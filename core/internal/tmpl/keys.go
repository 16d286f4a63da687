package tmpl

// KeyMode says how a run makes keys, certificates and password hashes. One takes as long as a whole chart does, so
// steps cannot bound them: real charts make a dozen, and a loop would make that many before it could be stopped.
type KeyMode uint8

// The modes.
const (
	// FewKeys allows no more than can be made in a few seconds.
	FewKeys KeyMode = iota
	// ScoutKeys makes only the first of each kind, and lets it stand in for the others, to learn whether the run ends.
	// A slow kind gets a quick key in its place. See Run.MustRepeat.
	ScoutKeys
	// ManyKeys is for a run that a scout has seen to the end.
	ManyKeys
)

// Limits on keys, and what the slower kinds count as.
const (
	maxKeys    = 400
	maxFewKeys = 60

	slowKey         = 40
	derivedPassword = 16
	certificateKey  = 5
	passwordHash    = 4
)

type keyring struct {
	count   int
	first   map[string]any
	stoodIn bool
}

// MustRepeat reports whether a scout's output has stand-ins. It is then worthless, and the run must be made again with
// ManyKeys. A scout that met a limit has no need of that.
func (r *Run) MustRepeat() bool { return r.keys.stoodIn && r.spent == nil }

func keyWeight(name string, args []any) (kind string, weight int) {
	switch name {
	case "genPrivateKey":
		if algorithm := as[string](args[0]); algorithm == "" || algorithm == "rsa" || algorithm == "dsa" {
			return name + algorithm, slowKey
		}
	case "derivePassword":
		return name, derivedPassword
	case "genCA", "genSelfSignedCert", "genSignedCert":
		return name, certificateKey
	case "bcrypt", "htpasswd":
		return name, passwordHash
	case "genCAWithKey", "genSelfSignedCertWithKey", "genSignedCertWithKey":
		return name, 1
	}
	return "", 0
}

// dispatchCounted calls a function, within the limit on keys.
func (r *Run) dispatchCounted(expr *Expr, fn *function, args []value) (any, error) {
	if fn.traits&(volatile|remembered) == 0 {
		return r.dispatch(expr, fn, args)
	}
	kind, weight := keyWeight(fn.name, r.plain)
	most := maxKeys
	if r.options.Keys == FewKeys {
		most = maxFewKeys
	}
	if r.keys.count += weight; r.keys.count > most {
		r.exhaust(expr, "rendering makes more keys, certificates and password hashes than the limit of %d allows, where this one counts as %d", most, weight)
	}
	if weight == 0 || r.options.Keys != ScoutKeys || r.replays(fn, r.plain) {
		return r.dispatch(expr, fn, args)
	}
	if weight == slowKey {
		r.keys.stoodIn = true
		return fn.call([]any{"ecdsa"})
	}
	if standIn, made := r.keys.first[kind]; made {
		r.keys.stoodIn = true
		return standIn, nil
	}
	result, err := r.dispatch(expr, fn, args)
	if r.keys.first == nil {
		r.keys.first = map[string]any{}
	}
	if err == nil {
		r.keys.first[kind] = result
	}
	return result, err
}
