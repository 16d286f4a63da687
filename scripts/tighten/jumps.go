package main

import "slices"

// A Go function can be resumed in the middle, so it has this form, where local 0 says where to go on:
//
//	block
//	  loop
//	    block ... block
//	      local.get 0; br_table
//	    end; CODE; end; CODE ...
//	  end; unreachable
//	end; i32.const 1           the goroutine is being unwound
//
// Every jump in it sets local 0 and goes back to the loop.
const resumePoint = 0

// dispatcher is the loop and the table of such a function. Blocks are known by their depth, counted from 0.
type dispatcher struct {
	at, loop, innermost int
	// targets are the blocks that the table leads to the end of, the default last.
	targets []int
}

func findDispatcher(code []instruction) (found dispatcher, ok bool) {
	start := slices.IndexFunc(code, func(each instruction) bool { return each.op == opLoop })
	found.at = slices.IndexFunc(code, func(each instruction) bool { return each.op == opBrTable })
	if start < 0 || found.at < start+2 || !code[found.at-1].is(opLocalGet, resumePoint) {
		return found, false
	}
	for _, each := range code[:start] {
		if each.op == opEnd {
			return found, false
		} else if each.opensBlock() {
			found.loop++
		}
	}
	blocks := code[start+1 : found.at-1]
	if slices.ContainsFunc(blocks, func(each instruction) bool { return !each.is(opBlock, noResult) }) {
		return found, false
	}
	found.innermost = found.loop + len(blocks)
	table := reader(code[found.at].rest)
	for range table.unsigned() + 1 {
		found.targets = append(found.targets, found.innermost-int(table.unsigned()))
	}
	return found, true
}

// straighten turns each forward jump into a plain branch.
func straighten(code []instruction) []instruction {
	table, ok := findDispatcher(code)
	if !ok {
		return code
	}
	last := len(code) - 1
	out := slices.Clone(code[:table.at+1])
	// depth is that of the innermost open block, and entered that of the innermost one that the table can lead out of.
	depth, entered := table.innermost, table.innermost
	for at := table.at + 1; at <= last; at++ {
		next, target := code[at], depth-int(code[at].number)
		switch isBranch := next.op == opBr || next.op == opBrIf; {
		case next.opensBlock():
			depth++
		case next.op == opEnd:
			depth--
			entered = min(entered, depth)
		case next.op == opBrTable, next.is(opLocalGet, resumePoint) && !code[at-2].is(opLocalSet, resumePoint):
			return code // something else depends on local 0
		case isBranch && target == table.loop && entered >= table.loop:
			if next.op != opBr || !code[at-1].is(opLocalSet, resumePoint) || code[at-2].op != opI32Const {
				return code
			}
			if to := table.targets[min(int(uint32(code[at-2].number)), len(table.targets)-1)]; to <= entered && to > table.loop {
				out, next.number = out[:len(out)-2], int64(depth-to)
			}
		}
		out = append(out, next)
	}
	return out
}
