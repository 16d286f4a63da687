package main

// stackPointer is the local in which Go keeps it. No address above it wraps around.
const stackPointer = 1

// simplify replaces short runs of instructions with shorter ones.
func simplify(code []instruction) []instruction {
	out := make(tail, 0, len(code))
	for _, next := range code {
		if next.op != opNop {
			out = append(out, next)
			for out.shorten() {
			}
		}
	}
	return out
}

// tail is the code so far, of which only the end is looked at.
type tail []instruction

// back returns an instruction, counting from 1 at the end.
func (t tail) back(count int) instruction {
	if count > len(t) {
		return instruction{}
	}
	return t[len(t)-count]
}

func (t tail) endsWith(ops ...byte) bool {
	for i, op := range ops {
		if t.back(len(ops)-i).op != op {
			return false
		}
	}
	return true
}

func (t *tail) replace(count int, with ...instruction) bool {
	*t = append((*t)[:len(*t)-count], with...)
	return true
}

func i32(number int64) instruction { return instruction{op: opI32Const, number: int64(int32(number))} }

// opposites pairs the comparisons of integers.
var opposites = map[byte]byte{
	0x46: 0x47, 0x47: 0x46, 0x48: 0x4e, 0x4e: 0x48, 0x49: 0x4f, 0x4f: 0x49, 0x4a: 0x4c, 0x4c: 0x4a, 0x4b: 0x4d, 0x4d: 0x4b,
	0x51: 0x52, 0x52: 0x51, 0x53: 0x59, 0x59: 0x53, 0x54: 0x5a, 0x5a: 0x54, 0x55: 0x57, 0x57: 0x55, 0x56: 0x58, 0x58: 0x56,
}

// shorten applies one rule, if any fits.
func (t *tail) shorten() bool {
	last, before := t.back(1), t.back(2)
	switch {
	case t.endsWith(opExtend, opWrap):
		return t.replace(2)
	case t.endsWith(opI64Const, opWrap):
		return t.replace(2, i32(before.number))
	case t.endsWith(opExtend, opI64Const, opI64Add, opWrap):
		return t.replace(4, i32(t.back(3).number), instruction{op: opI32Add})
	case t.endsWith(opExtend, opI64Eqz):
		return t.replace(2, instruction{op: opI32Eqz})
	case last.op == opI32Eqz && opposites[before.op] != 0:
		return t.replace(2, instruction{op: opposites[before.op]})
	case t.endsWith(opI32Eqz, opI32Eqz, opIf), t.endsWith(opI32Eqz, opI32Eqz, opBrIf):
		return t.replace(3, last)
	case t.endsWith(opIf, opBr, opEnd) && before.number > 0:
		return t.replace(3, instruction{op: opBrIf, number: before.number - 1})
	case t.endsWith(opLocalSet, opLocalGet) && last.number == before.number && last.number != stackPointer:
		return t.replace(2, instruction{op: opLocalTee, number: last.number})
	case t.endsWith(opLocalGet, opI32Const, opI32Add, opLocalTee, opGlobalSet, opLocalGet, opI32Const, opI32Add, opLocalTee, opGlobalSet) &&
		t.movesStack(5) && t.movesStack(10):
		return t.replace(9, i32(t.back(9).number+t.back(4).number), t.back(3), before, last)
	case t.endsWith(opLocalTee, opGlobalSet, opI32Const, opReturn):
		return t.replace(4, t.back(3), before, last)
	case last.isLoad():
		return t.foldOffset(1)
	case last.isStore():
		return t.foldOffset(1 + t.operandSize())
	}
	return false
}

// movesStack reports whether the five instructions from one on read the stack pointer, and end by setting it.
func (t tail) movesStack(count int) bool {
	return t.back(count).is(opLocalGet, stackPointer) && t.back(count-3).is(opLocalTee, stackPointer) && t.back(count-4).is(opGlobalSet, 0)
}

// operandSize counts the instructions that compute the value that the last one stores, where they are simple.
func (t tail) operandSize() int {
	for size, wanted := 1, 1; ; size++ {
		switch each := t.back(1 + size); {
		case each.op == opLocalGet, each.op == opGlobalGet, each.op >= opI32Const && each.op <= opF64Const:
			wanted--
		case each.op == opI32Add, each.op >= opI64Add && each.op <= opI64Rotr:
			wanted++
		case !each.isLoad() && each.op != opWrap && each.op != opExtend && each.op != opLocalTee:
			return len(t)
		}
		if wanted == 0 {
			return size
		}
	}
}

// foldOffset moves a constant that is added to the stack pointer into the last instruction, a load or a store. The sum
// lies before the last few instructions.
func (t *tail) foldOffset(after int) bool {
	offset := t.back(after + 2)
	if t.back(after+1).op != opI32Add || offset.op != opI32Const || offset.number < 0 || !t.back(after+3).is(opLocalGet, stackPointer) {
		return false
	}
	(*t)[len(*t)-1].number += offset.number
	return t.replace(after+2, (*t)[len(*t)-after:]...)
}
