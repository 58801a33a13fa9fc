package parse

import (
	"bufio"
	"encoding/binary"
	"io"
)

// imageSize reads the header of the four image types that providers accept, or gives zeros.
// The image package would link its whole decoders, an eighth of a megabyte to download.
func imageSize(data io.Reader) (width, height int) {
	const longestHeader = 30
	reader := bufio.NewReader(data)
	h := make([]byte, longestHeader)
	peeked, _ := reader.Peek(longestHeader) // a short header leaves zeros
	copy(h, peeked)
	big, little := binary.BigEndian, binary.LittleEndian
	switch webp := string(h[:4]) + string(h[8:16]); {
	case string(h[:16]) == "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR":
		return int(big.Uint32(h[16:]) & 0xFFFFFF), int(big.Uint32(h[20:]) & 0xFFFFFF)
	case string(h[:4]) == "GIF8":
		return int(little.Uint16(h[6:])), int(little.Uint16(h[8:]))
	case webp == "RIFFWEBPVP8 ":
		return int(little.Uint16(h[26:]) & 0x3FFF), int(little.Uint16(h[28:]) & 0x3FFF)
	case webp == "RIFFWEBPVP8L":
		return 1 + int(little.Uint32(h[21:])&0x3FFF), 1 + int(little.Uint32(h[21:])>>14&0x3FFF)
	case webp == "RIFFWEBPVP8X":
		return 1 + int(little.Uint32(h[23:])>>8), 1 + int(little.Uint32(h[26:])>>8)
	case string(h[:2]) == "\xff\xd8":
		return jpegSize(reader)
	}
	return 0, 0
}

// jpegSize passes over segments until the one that starts the frame.
func jpegSize(reader *bufio.Reader) (width, height int) {
	for skip := 2; ; {
		_, _ = reader.Discard(skip) // the Peek fails too
		segment, err := reader.Peek(9)
		if err != nil || segment[0] != 0xFF {
			return 0, 0
		}
		switch marker := segment[1]; {
		case marker == 0xFF: // padding
			skip = 1
		case marker >= 0xC0 && marker <= 0xC2:
			return int(binary.BigEndian.Uint16(segment[7:])), int(binary.BigEndian.Uint16(segment[5:]))
		default:
			skip = 2 + int(binary.BigEndian.Uint16(segment[2:]))
		}
	}
}
