package provider

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const pdfType = "application/pdf"

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// contents is what the outline of an attachment shows, with no decoder.
type contents struct {
	mime                    string // empty for a type that no provider takes
	whole, locked, animated bool
	pages                   int // 0 where they cannot be counted
}

func inspect(encoded string) contents {
	data, err := base64.StdEncoding.DecodeString(encoded)
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	var c contents
	switch {
	case starts("\x89PNG\r\n\x1a\n"):
		c = contents{mime: "image/png", whole: reachesEnd(data[8:])}
	case starts("\xff\xd8\xff"):
		c = contents{mime: "image/jpeg", whole: bytes.Contains(afterMetadata(data), []byte("\xff\xd9"))}
	case starts("GIF8"):
		c = contents{mime: "image/gif", whole: bytes.LastIndex(data, []byte("\x00;")) >= len(data)-16}
		c.animated = bytes.Count(data, []byte("\x00\x21\xf9\x04")) > 1 // the control block of each frame
	case starts("RIFF") && len(data) > 12 && string(data[8:12]) == "WEBP":
		c = contents{mime: "image/webp", whole: int64(binary.LittleEndian.Uint32(data[4:]))+8 <= int64(len(data))}
	case bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")):
		data = bytes.TrimRight(data, "\x00")
		ends := bytes.Contains(data[max(0, len(data)-1024):], []byte("%%EOF"))
		c = contents{mime: pdfType, whole: ends, locked: encryption.Match(data), pages: countPages(data)}
	}
	// Go's decoder skips line breaks, which providers refuse. A redaction in a shared log can leave valid base64.
	c.whole = c.whole && err == nil && !strings.Contains(encoded, "\n") && !strings.Contains(encoded, "REDACTED")
	return c
}

// reachesEnd reports whether a PNG's chunks lead to its last, each with the right checksum.
func reachesEnd(chunks []byte) bool {
	const frame = 12 // a length, a type and a checksum
	for len(chunks) >= frame {
		end := frame + int64(binary.BigEndian.Uint32(chunks))
		if end > int64(len(chunks)) || crc32.ChecksumIEEE(chunks[4:end-4]) != binary.BigEndian.Uint32(chunks[end-4:]) {
			return false
		}
		if string(chunks[4:8]) == "IEND" {
			return true
		}
		chunks = chunks[end:]
	}
	return false
}

// afterMetadata skips a JPEG's opening segments, whose thumbnail has an end mark of its own.
func afterMetadata(jpeg []byte) []byte {
	rest := jpeg[2:]
	for len(rest) > 4 && rest[0] == 0xFF && rest[1] >= 0xE0 {
		rest = rest[min(len(rest), 2+int(binary.BigEndian.Uint16(rest[2:]))):]
	}
	return rest
}

var (
	encryption   = regexp.MustCompile(`/Encrypt\s*(\d+\s+\d+\s+R|<<)`)
	pageTree     = regexp.MustCompile(`/Type\s*/Pages\b`)
	pageCount    = regexp.MustCompile(`/Count\s+(\d+)`)
	objectStream = regexp.MustCompile(`(?s)/ObjStm\b.{0,200}?stream\r?\n`)
)

// countPages reads the largest count in the page tree, which may lie in compressed object streams.
func countPages(pdf []byte) int {
	pages, budget := largestCount(pdf), int64(4*len(pdf)+1<<20)
	for _, at := range objectStream.FindAllIndex(pdf, 1000) {
		deflated := pdf[min(len(pdf), at[1]+2):]                                                     // after zlib's header
		objects, _ := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(deflated)), budget)) // what inflates is enough
		pages, budget = max(pages, largestCount(objects)), budget-int64(len(objects))
	}
	return pages
}

func largestCount(objects []byte) int {
	largest := 0
	for dictionary := range bytes.SplitSeq(objects, []byte("<<")) {
		if dictionary, _, _ = bytes.Cut(dictionary, []byte(">>")); !pageTree.Match(dictionary) {
			continue
		}
		if found := pageCount.FindSubmatch(dictionary); found != nil {
			count, _ := strconv.ParseInt(string(found[1]), 10, 24) // the most that fits, if it is larger
			largest = max(largest, int(count))
		}
	}
	return largest
}
