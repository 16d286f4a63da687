// Command tighten makes the output of Go's WebAssembly linker smaller and faster.
//
//	tighten [-unnamed] INPUT OUTPUT
//
// Go's back end gives every jump a round trip through a table, spells out each address, and cuts the data into 100,000
// segments. The line numbers of tracebacks are dropped too, and with -unnamed the names of functions. Each pass rests
// on the output of the toolchain that go.mod names, and the command fails where one no longer applies.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
)

const (
	headerSize      = 8
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	memorySection   = 5
	globalSection   = 6
	startSection    = 8
	codeSection     = 10
	dataSection     = 11
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tighten:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	keepsNames := len(args) == 0 || args[0] != "-unnamed"
	if !keepsNames {
		args = args[1:]
	}
	if len(args) != 2 {
		return errors.New("the usage is `tighten [-unnamed] INPUT OUTPUT`")
	}
	module, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	tight, err := tighten(module, keepsNames)
	if err != nil {
		return fmt.Errorf("the linker's output is not as expected. Is it from the toolchain that go.mod names?\n%w", err)
	}
	return os.WriteFile(args[1], tight, 0o644)
}

// tighten leaves out the custom sections, which only say what built the module.
func tighten(module []byte, keepsNames bool) ([]byte, error) {
	sections := map[byte][]byte{}
	for in := reader(module[headerSize:]); len(in) > 0; {
		id := in.byte()
		sections[id] = in.sized()
	}
	var owed int64
	var start []byte
	var failures [3]error
	sections[memorySection], failures[0] = reserveMemory(sections[memorySection])
	sections[globalSection], owed = addGlobal(sections[globalSection])
	sections[codeSection], failures[1] = tightenCode(sections[codeSection], importCount(sections[importSection]), owed)
	sections[dataSection], start, failures[2] = tightenData(sections[dataSection], keepsNames)
	if err := errors.Join(failures[:]...); err != nil {
		return nil, err
	}
	addStart(sections, start)
	out := slices.Clone(module[:headerSize])
	for id := byte(typeSection); id <= dataSection; id++ {
		if section, exists := sections[id]; exists {
			out = appendSized(append(out, id), section)
		}
	}
	return out, nil
}

// importCount is the number of the module's first own function, since Go imports nothing else.
func importCount(section reader) int64 { return int64(section.unsigned()) }

type function struct {
	locals []byte
	code   []instruction
}

func tightenCode(section reader, imports, owed int64) ([]byte, error) {
	count := section.unsigned()
	// A function that does not fit a rewrite exactly is left as it is, but few are like that.
	passes := []struct {
		name           string
		rewrite        func([]instruction) []instruction
		least, changed uint64
	}{
		{name: "straighten", rewrite: straighten, least: count / 2},
		{name: "simplify", rewrite: simplify, least: count / 2},
		{name: "returnInPlace", rewrite: returnInPlace, least: count / 4},
		{name: "growInLeaps", rewrite: func(code []instruction) []instruction { return growInLeaps(code, owed) }, least: 1},
	}
	functions := make([]function, count)
	for index := range functions {
		locals, code, known := decode(section.sized())
		if !known {
			return nil, fmt.Errorf("function %d has an unknown instruction", index)
		}
		for i, pass := range passes {
			before := encode(nil, code)
			if code = pass.rewrite(code); !bytes.Equal(before, encode(nil, code)) {
				passes[i].changed++
			}
		}
		functions[index] = function{locals, code}
	}
	for _, pass := range passes {
		if pass.changed < pass.least {
			return nil, fmt.Errorf("%s applies to only %d of %d functions", pass.name, pass.changed, count)
		}
	}
	return encodeWithShortCalls(functions, imports)
}

func encodeWithShortCalls(functions []function, imports int64) ([]byte, error) {
	if firstFunction+len(functions) > math.MaxUint16 {
		return nil, errors.New("the addresses of the functions do not fit in 32 bits")
	}
	isCalled := make([]bool, len(functions))
	takes := func(callee int64) bool {
		does := callee >= imports && isGoFunction(functions[callee-imports].code)
		if does {
			isCalled[callee-imports] = true
		}
		return does
	}
	rewritten, callers := slices.Clone(functions), 0
	for index, each := range functions {
		if !isGoFunction(each.code) {
			continue
		}
		if locals, code := handOverAddress(index, each.locals, each.code, takes); len(code) < len(each.code) {
			rewritten[index] = function{locals, code}
			callers++
		}
	}
	if callers < len(functions)/4 {
		return nil, fmt.Errorf("handOverAddress applies to only %d of %d functions", callers, len(functions))
	}
	out := binary.AppendUvarint(nil, uint64(len(functions)))
	for index, each := range rewritten {
		if isCalled[index] {
			each.code = takeAddress(each.code)
		}
		out = appendSized(out, encode(each.locals, each.code))
	}
	return out, nil
}

// tightenData writes the data again, cut only at long gaps. The linker's many headers compress worse than the zeros
// that they save. It also returns the body of a function that must run before the program does.
func tightenData(in reader, keepsNames bool) (data, start []byte, err error) {
	var memory []byte
	for range in.unsigned() {
		if in.byte() != 0 || in.byte() != opI32Const {
			return nil, nil, errors.New("a data segment has no fixed address")
		}
		address := int(in.signed())
		in.byte()
		content := in.sized()
		memory = append(memory, make([]byte, max(0, address+len(content)-len(memory)))...)
		copy(memory[address:], content)
	}
	table, err := findTable(memory)
	if err = errors.Join(err, dropBuckets(memory)); err != nil {
		return nil, nil, err
	}
	if dropLines(table); !keepsNames {
		dropNames(table)
	}
	if start, err = storeSteps(table, len(memory)-len(table)); err != nil {
		return nil, nil, err
	}

	var segments []byte
	count, gap := uint64(0), make([]byte, 256)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		content, after, _ := bytes.Cut(rest, gap)
		segments = appendSigned(append(segments, 0, opI32Const), int64(len(memory)-len(rest)))
		segments, rest = appendSized(append(segments, opEnd), content), bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, count), segments...), start, nil
}
