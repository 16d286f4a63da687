package main

import (
	"encoding/binary"
	"slices"
)

const (
	// firstFunction is the number that Go's addresses give the first function. It stands above their low 16 bits.
	firstFunction = 0x1000
	// ownAddress is the local that shareAddress adds.
	ownAddress = stackPointer + 1
	typeI64    = 0x7e
	opI64Or    = 0x84
)

// shareAddress keeps a function's own address in a local. Go spells it out before every call, so no two functions have
// a long run of bytes in common for the compressor. The engine folds the constant again.
func shareAddress(function uint64, locals reader, code []instruction) ([]byte, []instruction, bool) {
	address := int64(firstFunction+function) << 16
	isReturn := func(each instruction) bool { return each.op == opI64Const && each.number&^0xffff == address }
	uses := 0
	for _, each := range code {
		if isReturn(each) {
			uses++
		}
	}
	// A function of Go's own convention starts by loading the stack pointer.
	if uses < 2 || !code[0].is(opGlobalGet, 0) || !code[1].is(opLocalSet, stackPointer) {
		return locals, code, false
	}
	groups := locals.unsigned()
	added := slices.Concat(binary.AppendUvarint(nil, groups+1), locals.take(2), []byte{1, typeI64}, locals)
	out := []instruction{{op: opI64Const, number: address}, {op: opLocalSet, number: ownAddress}}
	for _, each := range code {
		if each.op >= opLocalGet && each.op <= opLocalTee && each.number >= ownAddress {
			each.number++
		}
		if isReturn(each) {
			out = append(out, instruction{op: opI64Const, number: each.number - address}, instruction{op: opLocalGet, number: ownAddress}, instruction{op: opI64Or})
		} else {
			out = append(out, each)
		}
	}
	return added, out, true
}
