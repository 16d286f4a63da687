package main

import (
	"bytes"
	"encoding/binary"
	"regexp"
)

// unnamed follows a package in place of a function's name. It has the form of a method, because the runtime takes the
// name apart when one is called on a nil pointer.
const unnamed = ".(*_)._"

var (
	// The runtime and reflect go by their own functions' names.
	neededName  = regexp.MustCompile(`^(runtime|reflect|internal/)`)
	packageName = regexp.MustCompile(`^(type:|go:|([^[(]*/)?[^.]*)`)
)

// dropNames gives the functions of a package one name, so that a traceback lists only packages.
func dropNames(table functionTable) {
	names := table[table.header(namesHeader):table.header(unitsHeader)]
	all := bytes.Clone(names)
	for at := 0; at < len(all); {
		name, _, _ := bytes.Cut(all[at:], []byte{0})
		if !neededName.Match(name) {
			clear(names[at : at+len(name)])
		}
		at += len(name) + 1
	}
	shared := map[string]uint32{}
	for record := range table.records() {
		at := binary.LittleEndian.Uint32(record[nameField:])
		name, _, _ := bytes.Cut(all[at:], []byte{0})
		short := string(packageName.Find(name)) + unnamed
		switch first, isWritten := shared[short]; {
		case neededName.Match(name):
		case isWritten:
			binary.LittleEndian.PutUint32(record[nameField:], first)
		case len(name) < len(short):
			copy(names[at:], name)
		default:
			copy(names[at:], short)
			shared[short] = at
		}
	}
}
