package source

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// Encoding is a form in which editors store text. Only a byte-order mark tells them apart.
type Encoding uint8

// The encodings that are read and written back.
const (
	UTF8 Encoding = iota
	UTF8BOM
	UTF16LE
	UTF16BE
)

var byteOrderMarks = [...]string{UTF8: "", UTF8BOM: "\xef\xbb\xbf", UTF16LE: "\xff\xfe", UTF16BE: "\xfe\xff"}

// IsUTF16 reports whether the encoding is UTF-16 in either byte order.
func (e Encoding) IsUTF16() bool { return e == UTF16LE || e == UTF16BE }

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func (e Encoding) order() byteOrder {
	if e == UTF16BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func decode(raw string) (string, Encoding) {
	for _, encoding := range []Encoding{UTF8BOM, UTF16LE, UTF16BE} {
		body, marked := strings.CutPrefix(raw, byteOrderMarks[encoding])
		if !marked {
			continue
		}
		if !encoding.IsUTF16() {
			return body, encoding
		}
		data, units := []byte(body), make([]uint16, len(body)/2)
		for i := range units {
			units[i] = encoding.order().Uint16(data[2*i:])
		}
		return string(utf16.Decode(units)), encoding
	}
	return raw, UTF8
}

// Encode returns text as this encoding stores it.
func (e Encoding) Encode(text string) string {
	if !e.IsUTF16() {
		return byteOrderMarks[e] + text
	}
	data := []byte(byteOrderMarks[e])
	for _, unit := range utf16.Encode([]rune(text)) {
		data = e.order().AppendUint16(data, unit)
	}
	return string(data)
}
