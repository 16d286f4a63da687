package tmpl

import (
	"strconv"

	"leadline/core/internal/source"
)

// Replay keeps what random functions and the clock gave, so that a run can be compared with another one and no key
// is generated twice. The zero Replay is ready, and safe for concurrent use.
type Replay struct {
	Host Host

	draws source.Cache[string, outcome]
}

// replays reports whether the result of the next such call is already known.
func (r *Run) replays(fn *function, args []any) bool {
	if fn.traits&remembered != 0 {
		return r.library.results.Has(callKey(fn, args))
	}
	key := r.rendered + "\x00" + callKey(fn, args)
	return r.options.Replay != nil && r.options.Replay.draws.Has(key+"\x00"+strconv.Itoa(r.draws[key]+1))
}

// replay knows a draw by its file, its arguments and how many like it came before. An edit elsewhere changes none.
func (r *Run) replay(fn *function, args []any) (any, error) {
	key := r.rendered + "\x00" + callKey(fn, args)
	r.draws[key]++
	key += "\x00" + strconv.Itoa(r.draws[key])
	size := len(key) + 256
	if len(args) > 0 {
		size += as[int](args[0])
	}
	kept := r.options.Replay.draws.Get(key, max(size, 1), func() outcome {
		result, err := r.options.Replay.Host.call(r.library, fn, args)
		return outcome{result, err}
	})
	return kept.result, kept.err
}
