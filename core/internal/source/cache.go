package source

import (
	"hash/maphash"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// Kept returns the one value of a type, such as a cache, that a workspace shares with its forks. What it holds of a
// person's files so ends with their engine. Its zero value must be ready, and safe for concurrent use.
func Kept[T any](w *Workspace) *T {
	key := reflect.TypeFor[T]()
	slot, found := w.kept.Load(key)
	if !found {
		slot, _ = w.kept.LoadOrStore(key, new(T))
	}
	return slot.(*T)
}

// Cache keeps results by content between checks, within a bound. When the newer half is full the older half is
// dropped, so whatever is still in use survives. The zero Cache is ready, and safe for concurrent use.
type Cache[K comparable, V any] struct {
	// Capacity is the total cost that each half may hold. Zero means 16 Mi, for costs in bytes.
	Capacity int

	mutex        sync.Mutex
	newer, older map[K]V
	cost         int
}

// Get returns the value kept for key, or builds and keeps it. Callers share the value, so they must not change it.
func (c *Cache[K, V]) Get(key K, cost int, build func() V) V {
	c.mutex.Lock()
	value, found := c.newer[key]
	if found {
		c.mutex.Unlock()
		return value
	}
	value, found = c.older[key]
	c.mutex.Unlock()
	if !found {
		value = build()
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	capacity := c.Capacity
	if capacity == 0 {
		capacity = 16 << 20
	}
	if cost > capacity {
		return value
	}
	if c.newer == nil || c.cost+cost > capacity {
		c.newer, c.older, c.cost = map[K]V{}, c.newer, 0
	}
	c.newer[key] = value
	c.cost += cost
	return value
}

// Has reports whether a value is kept for key.
func (c *Cache[K, V]) Has(key K) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	_, isNewer := c.newer[key]
	_, isOlder := c.older[key]
	return isNewer || isOlder
}

// Readings keeps what was learnt from going through a text, by the text's address. A template that does not run again
// gives the very same text, which so is not read again either. The zero value is ready.
type Readings[V any] struct{ kept Cache[address, V] }

type address struct {
	start *byte
	size  int
}

// Of returns what read gives for a text.
func (r *Readings[V]) Of(text string, read func(string) V) V {
	// A short text is read sooner than it is looked up.
	if len(text) < 256 {
		return read(text)
	}
	return r.kept.Get(address{unsafe.StringData(text), len(text)}, 4*len(text), func() V { return read(text) })
}

// Digest stands for a text in a cache, where the text itself would keep a whole output alive.
type Digest struct {
	size int
	hash uint64
}

var seed = sync.OnceValue(maphash.MakeSeed)

// DigestOf gives equal texts the same Digest, within one process.
func DigestOf(text string) Digest { return Digest{len(text), maphash.String(seed(), text)} }

type decoded struct {
	data any
	err  error
}

// decodings has large documents apart, or the definitions that each release of a chart repeats would push each other out.
// They are mostly long strings, which cost no more than their text.
type decodings struct{ small, large Cache[Digest, decoded] }

const largeDocument = 32 << 10

// Decode is the function Decode with a memory, for output that a new run gives again. The result must not be changed.
func (w *Workspace) Decode(document string) (any, error) {
	caches := Kept[decodings](w)
	cache, cost := &caches.small, 8*len(document)
	if len(document) > largeDocument {
		cache, cost = &caches.large, len(document)
	}
	result := cache.Get(DigestOf(document), cost, func() (result decoded) {
		// A copy, or the cache would keep the whole file alive.
		result.data, result.err = Decode(strings.Clone(document))
		return result
	})
	return result.data, result.err
}
