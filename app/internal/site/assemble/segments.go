//go:build !js

package main

import (
	"encoding/binary"
	"errors"
	"slices"
)

// joinSegments gives a WebAssembly program one data segment. Go's linker writes 100,000 to leave out
// runs of zeros, which compress to nothing, while their headers add 0.2 MB to the download.
func joinSegments(program []byte) ([]byte, error) {
	const header, dataSection, constant, end = 8, 11, 0x41, 0x0b
	rest := program[header:]
	number := func() int { // an offset is signed, but never negative
		n, size := binary.Uvarint(rest)
		rest = rest[size:]
		return int(n)
	}
	skip := func(want ...byte) bool {
		found := slices.Equal(rest[:len(want)], want)
		rest = rest[len(want):]
		return found
	}
	for rest[0] != dataSection {
		rest = rest[1:]
		size := number()
		rest = rest[size:]
	}
	before := program[:len(program)-len(rest)+1]
	rest = rest[1:]
	number() // the section's size
	var memory []byte
	for range number() {
		active := skip(0, constant)
		offset := number()
		if !skip(end) || !active {
			return nil, errors.New("the data segments are not as Go's linker writes them")
		}
		size := number()
		memory = append(memory, make([]byte, max(0, offset+size-len(memory)))...)
		rest = rest[copy(memory[offset:], rest[:size]):]
	}
	section := append(binary.AppendUvarint([]byte{1, 0, constant, 0, end}, uint64(len(memory))), memory...)
	return slices.Concat(before, binary.AppendUvarint(nil, uint64(len(section))), section, rest), nil
}
