package main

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
