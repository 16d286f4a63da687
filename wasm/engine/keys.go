//go:build js && wasm

package main

import (
	"errors"
	"syscall/js"
)

// keyMaker is the host's Web Crypto; see site/engine/src/keys.ts.
type keyMaker struct{ host js.Value }

func (k keyMaker) newRSAKey(bits int) ([]byte, error) {
	made := make(chan js.Value, 1)
	receive := js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		made <- arguments[0]
		return nil
	})
	defer receive.Release()
	k.host.Invoke(bits, receive)
	key := <-made
	if !key.Truthy() {
		return nil, errors.New("the host made no key")
	}
	return bytesOf(key), nil
}
