// Package parallel spreads work over the cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// helpers is one pool for all calls, or calls within calls would multiply the renders that are in memory at once. It has
// a helper for each core, since a caller that has run out of items only waits.
var helpers = sync.OnceValue(func() *errgroup.Group {
	pool, cores := new(errgroup.Group), runtime.GOMAXPROCS(0)
	if cores == 1 {
		cores = 0
	}
	pool.SetLimit(cores)
	return pool
})

// Map maps items on as many cores as are free. The results are in the order of the items.
func Map[Item, Outcome any](items []Item, work func(Item) Outcome) []Outcome {
	outcomes := make([]Outcome, len(items))
	var crash atomic.Pointer[string]
	var unfinished sync.WaitGroup
	unfinished.Add(len(items))
	var workers, started atomic.Int64
	taken := make([]atomic.Bool, len(items))
	do := func(i int) {
		defer unfinished.Done()
		defer func() {
			if cause := recover(); cause != nil {
				crash.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
			}
		}()
		outcomes[i] = work(items[i])
	}
	var drain func()
	drain = func() {
		// Neighbours often wait for the same work, such as the parsing of a chart, so each worker starts far from the others.
		first := int(workers.Add(1)-1) * (len(items) * 5 / 8)
		for step := 0; step < len(items) && int(started.Load()) < len(items); step++ {
			i := (first + step) % len(items)
			if taken[i].Swap(true) {
				continue
			}
			if int(started.Add(1)) < len(items) {
				helpers().TryGo(func() error { drain(); return nil })
			}
			do(i)
			// Nothing interrupts a goroutine in WebAssembly, and a collection that gets no turn slows all work down.
			if runtime.GOARCH == "wasm" {
				runtime.Gosched()
			}
		}
	}
	drain()
	unfinished.Wait()
	if cause := crash.Load(); cause != nil {
		panic(*cause) // on the caller's goroutine, where it can be caught, and with the stack of its own
	}
	return outcomes
}

// Meanwhile does work, and has a free core help it along. Help that would start after the work has ended is left out.
func Meanwhile(work func(), help func(isDone func() bool)) {
	var isDone atomic.Bool
	Do(func() { work(); isDone.Store(true) }, func() {
		if !isDone.Load() {
			help(isDone.Load)
		}
	})
}
