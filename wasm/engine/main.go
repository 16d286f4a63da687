//go:build js && wasm

// Command engine is package core as WebAssembly. The npm package in site/engine hosts it in a worker.
//
// It calls the host's global leadlineReady with three functions, and then waits to be called:
//
//	write(name, bytes or null)
//	read(name)                 the bytes, or an error's message
//	call(method, json, done)   gives done {"result": ...} or {"error": {"code", "message"}}, as JSON
//
// The host may also have the globals leadlineDisk, leadlineCache, leadlineRSAKey and leadlineProgress.
package main

import (
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"syscall/js"
	"time"

	"leadline/core"
	"leadline/wasm/engine/internal/dispatch"
)

func main() {
	// The collector has no core of its own here, so it runs less often. Memory that wasm has taken is never given back,
	// so it runs more often again as the heap nears the limit.
	debug.SetGCPercent(250)
	debug.SetMemoryLimit(1 << 30)
	// Kustomize prints notes on deprecated fields. A crash is printed by the runtime, which needs neither of these.
	defer runtime.KeepAlive(os.Stderr) // or the collector would close it
	os.Stderr = nil
	log.SetOutput(io.Discard)
	options := core.Options{Now: time.Now}
	charts := core.New(core.Options{})
	if host := js.Global().Get("leadlineDisk"); host.Truthy() {
		options.FS = disk{host}
		if root := js.Global().Get("leadlineCache"); root.Truthy() {
			options.FindChart = cachedCharts{disk{host}, root.String(), charts}.find
		}
	}
	if host := js.Global().Get("leadlineRSAKey"); host.Truthy() {
		options.NewRSAKey = keyMaker{host}.newRSAKey
	}
	if host := js.Global().Get("leadlineProgress"); host.Truthy() {
		options.Progress = func(done, total int) { host.Invoke(done, total) }
	}
	engine := core.New(options)
	write := func(_ js.Value, arguments []js.Value) any {
		name, content := arguments[0].String(), arguments[1]
		if content.IsNull() {
			engine.Revert(name)
			return nil
		}
		engine.Write(name, bytesOf(content))
		return nil
	}
	read := func(_ js.Value, arguments []js.Value) any {
		data, err := engine.Read(arguments[0].String())
		if cached, absent := charts.Read(arguments[0].String()); err != nil && absent == nil {
			data, err = cached, nil
		}
		if err != nil {
			return err.Error()
		}
		content := js.Global().Get("Uint8Array").New(len(data))
		js.CopyBytesToJS(content, data)
		return content
	}
	call := func(_ js.Value, arguments []js.Value) any {
		// Only a goroutine of its own can wait for the host.
		go func() {
			arguments[2].Invoke(string(dispatch.Call(engine, arguments[0].String(), []byte(arguments[1].String()))))
		}()
		return nil
	}
	js.Global().Call("leadlineReady", map[string]any{"write": js.FuncOf(write), "read": js.FuncOf(read), "call": js.FuncOf(call)})
	select {}
}
