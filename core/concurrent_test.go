package core_test

import (
	"path"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

// Goroutines share one cold engine, and with it the work on each file, while another writes beside them. "make test" runs
// this under the race detector.
func TestOneEngineServesSeveralGoroutines(t *testing.T) {
	const every = 5
	for i, s := range scenarios(t) {
		if i%every != 0 {
			continue
		}
		t.Run(path.Base(s.path), func(t *testing.T) {
			want, err := s.engine(t).Check(s.request)
			require.NoError(t, err)
			engine := s.engine(t)
			var running sync.WaitGroup
			for range 2 {
				running.Go(func() {
					if got, err := engine.Check(s.request); assert.NoError(t, err) {
						assert.Equal(t, describe(want), describe(got))
					}
				})
			}
			// Not every request suits these, so they are here for the detector alone.
			running.Go(func() { _, _ = engine.Fix(s.request) })
			running.Go(func() { _, _ = engine.Render(s.request) })
			running.Go(func() { _, _ = engine.Values(s.request) })
			running.Go(func() { _, _ = engine.Secrets(s.request) })
			running.Go(func() { engine.Survey("") })
			for _, file := range s.files(t) {
				engine.Write(file.Name, file.Data)
				engine.Write(".scratch.yaml", []byte("note: 1"))
				_, _ = engine.Locate(core.Request{}, file.Name)
				engine.Revert(".scratch.yaml")
			}
			running.Wait()
		})
	}
}
