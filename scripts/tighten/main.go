// Command tighten makes the output of Go's WebAssembly linker smaller and faster.
//
//	tighten INPUT OUTPUT
//
// Go's back end gives every jump a round trip through a table, spells out each address, and cuts the data into 100,000
// segments. Code that does not fit a rewrite exactly is left as it is. The line numbers of tracebacks are dropped too.
// wasm-opt takes minutes on a module of this size.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
)

const (
	headerSize    = 8
	memorySection = 5
	globalSection = 6
	codeSection   = 10
	dataSection   = 11
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tighten:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("the usage is `tighten INPUT OUTPUT`")
	}
	module, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	return os.WriteFile(args[1], tighten(module), 0o644)
}

func tighten(module []byte) []byte {
	out := slices.Clone(module[:headerSize])
	var owed int64
	for in := reader(module[headerSize:]); len(in) > 0; {
		id := in.byte()
		section := in.sized()
		switch id {
		case memorySection:
			section = reserveMemory(section)
		case globalSection:
			section, owed = addGlobal(section)
		case codeSection:
			section = tightenCode(section, owed)
		case dataSection:
			section = tightenData(section)
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

func tightenCode(section reader, owed int64) []byte {
	count := section.unsigned()
	out := binary.AppendUvarint(nil, count)
	for range count {
		body := section.sized()
		if locals, code, known := decode(body); known {
			body = encode(locals, growInLeaps(simplify(straighten(code)), owed))
		}
		out = appendSized(out, body)
	}
	return out
}

// tightenData writes the data again, cut only at long gaps. The linker's many headers compress worse than the zeros
// that they save.
func tightenData(section reader) []byte {
	var memory []byte
	in := section
	for range in.unsigned() {
		if in.byte() != 0 || in.byte() != opI32Const {
			return section
		}
		address := int(in.signed())
		in.byte()
		content := in.sized()
		memory = append(memory, make([]byte, max(0, address+len(content)-len(memory)))...)
		copy(memory[address:], content)
	}
	dropLines(memory)
	dropBuckets(memory)

	var segments []byte
	count, gap := uint64(0), make([]byte, 256)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		content, after, _ := bytes.Cut(rest, gap)
		segments = appendSigned(append(segments, 0, opI32Const), int64(len(memory)-len(rest)))
		segments, rest = appendSized(append(segments, opEnd), content), bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, count), segments...)
}
