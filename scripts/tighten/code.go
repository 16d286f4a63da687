package main

import (
	"encoding/binary"
	"slices"
)

// The opcodes that the rewrites look at, and those that bound a range of opcodes of one form.
const (
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opFirstStore   = 0x36
	opI64Store     = 0x37
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI32GtS       = 0x4a
	opI32GtU       = 0x4b
	opI64Eqz       = 0x50
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI32Or        = 0x72
	opI64Add       = 0x7c
	opI64Rotr      = 0x8a
	opWrap         = 0xa7
	opExtend       = 0xad
	opLastNumeric  = 0xc4
	opPrefix       = 0xfc

	noResult = 0x40 // the type of a block
	typeI32  = 0x7f
)

type instruction struct {
	op byte
	// number is a constant, an index, a label, a block's type or a memory offset.
	number int64
	// rest holds the other immediates as they are encoded. For a load or a store, they come before the number.
	rest []byte
}

func (i instruction) is(op byte, number int64) bool { return i.op == op && i.number == number }
func (i instruction) isLoad() bool                  { return i.op >= opFirstLoad && i.op < opFirstStore }
func (i instruction) isStore() bool                 { return i.op >= opFirstStore && i.op <= opLastStore }
func (i instruction) opensBlock() bool              { return i.op >= opBlock && i.op <= opIf }

func (i instruction) hasIndex() bool {
	return i.opensBlock() || i.op == opBr || i.op == opBrIf || i.op == opCall || i.op >= opLocalGet && i.op <= opGlobalSet
}

// decode reads a function's body. It reports false at an instruction that it does not know.
func decode(body reader) (locals []byte, code []instruction, known bool) {
	start := body
	for range body.unsigned() {
		body.unsigned()
		body.byte()
	}
	locals = start[:len(start)-len(body)]
	for len(body) > 0 {
		next := instruction{op: body.byte()}
		switch {
		case next.hasIndex():
			next.number = int64(body.unsigned())
		case next.op == opI32Const || next.op == opI64Const:
			next.number = body.signed()
		case next.isLoad() || next.isStore():
			next.rest = body.take(1)
			next.number = int64(body.unsigned())
		default:
			before := body
			if !body.skipImmediates(next.op) {
				return nil, nil, false
			}
			next.rest = before[:len(before)-len(body)]
		}
		code = append(code, next)
	}
	return locals, code, true
}

func (r *reader) skipImmediates(op byte) (known bool) {
	const memoryCopy, memoryFill, lastTruncation = 10, 11, 7
	switch op {
	case opBrTable:
		for range r.unsigned() + 1 {
			r.unsigned()
		}
	case opCallIndirect:
		r.unsigned()
		r.unsigned()
	case opMemorySize, opMemoryGrow:
		r.byte()
	case opF32Const:
		r.take(4)
	case opF64Const:
		r.take(8)
	case opPrefix:
		kind := r.unsigned()
		r.take(map[uint64]int{memoryCopy: 2, memoryFill: 1}[kind])
		return kind <= lastTruncation || kind == memoryCopy || kind == memoryFill
	default:
		return op <= opNop || slices.Contains([]byte{opElse, opEnd, opReturn, opDrop, opSelect}, op) || op >= opI32Eqz && op <= opLastNumeric
	}
	return true
}

func encode(locals []byte, code []instruction) []byte {
	out := slices.Clone(locals)
	for _, each := range code {
		out = append(append(out, each.op), each.rest...)
		if each.op == opI32Const || each.op == opI64Const {
			out = appendSigned(out, each.number)
		} else if each.hasIndex() || each.isLoad() || each.isStore() {
			out = binary.AppendUvarint(out, uint64(each.number))
		}
	}
	return out
}

// reader is what is left to read.
type reader []byte

func (r *reader) take(size int) (taken reader) {
	taken, *r = (*r)[:size], (*r)[size:]
	return taken
}

func (r *reader) byte() byte    { return r.take(1)[0] }
func (r *reader) sized() reader { return r.take(int(r.unsigned())) }

func (r *reader) unsigned() uint64 {
	value, size := binary.Uvarint(*r)
	r.take(size)
	return value
}

func (r *reader) signed() (value int64) {
	for shift := 0; ; {
		next := r.byte()
		value |= int64(next&0x7f) << shift
		if shift += 7; next < 0x80 {
			unused := max(0, 64-shift)
			return value << unused >> unused
		}
	}
}

func appendSigned(out []byte, value int64) []byte {
	for ; value < -64 || value >= 64; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}
