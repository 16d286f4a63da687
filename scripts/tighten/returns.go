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
	// A function of Go's own convention starts by loading the stack pointer.
	if !slices.ContainsFunc(code, isReturn) || !code[0].is(opGlobalGet, 0) || !code[1].is(opLocalSet, stackPointer) {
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

// returnInPlace replaces each jump to the end of a function, where it unwinds the stack, with a return. One follows every
// call, and its label is another each time, while the return is the same bytes.
func returnInPlace(code []instruction) []instruction {
	if last := tail(code); !last.endsWith(opEnd, opI32Const, opEnd) || last.back(2).number != 1 {
		return code
	}
	var out []instruction
	var open []int
	unwinding := openerOf(code, len(code)-3)
	for i, each := range code {
		switch {
		case each.opensBlock():
			open = append(open, i)
		case each.op == opEnd && len(open) > 0:
			open = open[:len(open)-1]
		case each.op == opBrIf && int(each.number) < len(open) && open[len(open)-1-int(each.number)] == unwinding:
			out = append(out, instruction{op: opIf, number: noResult}, i32(1), instruction{op: opReturn})
			each = instruction{op: opEnd}
		}
		out = append(out, each)
	}
	return out
}

// openerOf gives the place of the block that ends at one, or -1 if that is a loop.
func openerOf(code []instruction, end int) int {
	for at, depth := end-1, 0; at >= 0; at-- {
		if code[at].op == opEnd {
			depth++
		} else if code[at].opensBlock() {
			if depth--; depth < 0 && code[at].op == opBlock {
				return at
			} else if depth < 0 {
				break
			}
		}
	}
	return -1
}
