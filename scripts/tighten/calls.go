package main

import (
	"encoding/binary"
	"slices"
)

// Before each call Go pushes the address to return to, in nine instructions. These passes have the caller hand it over
// in place of the resume point, which is then 0, and the function push it. That saves an eighth of all the code.
const (
	// firstFunction is the number that Go's addresses give the first function. It stands above their low 16 bits.
	firstFunction = 0x1000
	lastResume    = 0xffff
	// ownAddress is the local that handOverAddress adds.
	ownAddress = stackPointer + 1
)

var (
	makeRoom = []instruction{
		{op: opLocalGet, number: stackPointer}, i32(8), {op: opI32Sub}, {op: opLocalTee, number: stackPointer}, {op: opGlobalSet},
		{op: opLocalGet, number: stackPointer},
	}
	storeAddress = instruction{op: opI64Store, rest: []byte{3}}
)

// isGoFunction tells a function of Go's own convention, which starts by loading the stack pointer.
func isGoFunction(code []instruction) bool {
	return len(code) > 2 && code[0].is(opGlobalGet, 0) && code[1].is(opLocalSet, stackPointer)
}

// takeAddress has a function push what it is given, if that is an address and no resume point. It then goes straight
// to its start, past the table.
func takeAddress(code []instruction) []instruction {
	given := instruction{op: opLocalGet, number: resumePoint}
	at, end := 2, []instruction{{op: opEnd}}
	if table, found := findDispatcher(code); found && table.targets[0] == table.innermost {
		at, end = table.at-1, []instruction{{op: opBr, number: 1}, {op: opEnd}}
	}
	return slices.Concat(code[:at],
		[]instruction{given, i32(lastResume), {op: opI32GtU}, {op: opIf, number: noResult}},
		makeRoom,
		[]instruction{given, {op: opExtend}, storeAddress, i32(0), {op: opLocalSet, number: resumePoint}},
		end, code[at:])
}

// handOverAddress rewrites the calls of functions that take an address. The function's own stays in a local, so that
// calls have long runs of bytes in common for the compressor. The engine folds the constant again.
func handOverAddress(function int, locals reader, code []instruction, takes func(callee int64) bool) ([]byte, []instruction) {
	address := int64(firstFunction+function) << 16
	out := tail{code[0], code[1], i32(address), {op: opLocalSet, number: ownAddress}}
	for _, each := range code[2:] {
		if each.op >= opLocalGet && each.op <= opLocalTee && each.number >= ownAddress {
			each.number++
		}
		out = append(out, each)
		if resume := out.back(4).number - address; out.endsWithCall() && resume >= 0 && resume <= lastResume && takes(each.number) {
			out.replace(len(makeRoom)+4, instruction{op: opLocalGet, number: ownAddress}, i32(resume), instruction{op: opI32Or}, each)
		}
	}
	groups := locals.unsigned()
	return slices.Concat(binary.AppendUvarint(nil, groups+1), locals.take(2), []byte{1, typeI32}, locals), out
}

func (t tail) endsWithCall() bool {
	start := len(t) - len(makeRoom) - 4
	return start >= 0 && t.endsWith(opI64Const, opI64Store, opI32Const, opCall) && t.back(3).number == 0 && t.back(2).number == 0 &&
		slices.EqualFunc(t[start:len(t)-4], makeRoom, func(a, b instruction) bool { return a.is(b.op, b.number) })
}
