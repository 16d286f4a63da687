// Command tighten makes the output of Go's WebAssembly linker smaller and faster.
//
//	tighten INPUT OUTPUT
//
// Go's back end gives every jump a round trip through a table, spells out each address, and cuts the data into 100,000
// segments. Each rewrite here follows from WebAssembly's own rules, and code that does not fit one is left as it is.
// wasm-opt takes minutes on a module of this size.
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
)

const (
	headerSize  = 8
	codeSection = 10
	dataSection = 11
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
	for in := reader(module[headerSize:]); len(in) > 0; {
		id := in.byte()
		section := in.sized()
		switch id {
		case codeSection:
			section = tightenCode(section)
		case dataSection:
			section = joinSegments(section)
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

func tightenCode(section reader) []byte {
	count := section.unsigned()
	out := binary.AppendUvarint(nil, count)
	for range count {
		body := section.sized()
		if locals, code, known := decode(body); known {
			body = encode(locals, simplify(straighten(code)))
		}
		out = appendSized(out, body)
	}
	return out
}

type segment struct {
	address int64
	bytes   []byte
}

// joinSegments fills the short gaps between segments, whose headers compress worse than the zeros that they save.
func joinSegments(section reader) []byte {
	const longestGap = 1024
	in := section
	segments := make([]segment, in.unsigned())
	for i := range segments {
		if in.byte() != 0 || in.byte() != opI32Const {
			return section
		}
		segments[i].address = in.signed()
		in.byte()
		segments[i].bytes = in.sized()
	}
	slices.SortFunc(segments, func(a, b segment) int { return int(a.address - b.address) })
	var joined []segment
	end := int64(0)
	for _, next := range segments {
		if len(joined) == 0 || next.address-end > longestGap {
			joined, end = append(joined, segment{address: next.address}), next.address
		}
		last := &joined[len(joined)-1]
		last.bytes = append(append(last.bytes, make([]byte, next.address-end)...), next.bytes...)
		end = next.address + int64(len(next.bytes))
	}
	out := binary.AppendUvarint(nil, uint64(len(joined)))
	for _, each := range joined {
		out = appendSized(append(appendSigned(append(out, 0, opI32Const), each.address), opEnd), each.bytes)
	}
	return out
}
