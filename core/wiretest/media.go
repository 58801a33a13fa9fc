package wiretest

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/gif"
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // for image.Decode
)

// picture is what decoding an image tells. Its format is empty if that fails.
type picture struct {
	at, format   string
	edge, frames int
}

func (r *request) checkImage(at, mediaType, encoded string) picture {
	var p picture
	if data, err := base64.StdEncoding.DecodeString(encoded); err == nil {
		p = decode(data)
	}
	r.require(p.format != "", at, "could not process image")
	r.require(p.format == "" || mediaType == "image/"+p.format, at, "image does not match the provided media type "+mediaType)
	p.at = at
	r.images = append(r.images, p)
	return p
}

func decode(data []byte) picture {
	if len(data) >= 30 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WEBP" {
		return webPHeader(data)
	}
	decoded, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return picture{}
	}
	p := picture{format: format, edge: max(decoded.Bounds().Dx(), decoded.Bounds().Dy())}
	if all, err := gif.DecodeAll(bytes.NewReader(data)); err == nil {
		p.frames = len(all.Image)
	}
	return p
}

// webPHeader trusts the pixels, for which Go has no decoder.
func webPHeader(data []byte) picture {
	bits := func(at, shift, count int) int {
		return int(binary.LittleEndian.Uint32(data[at:]) >> shift & (1<<count - 1))
	}
	edge := map[string]int{
		"VP8":  max(bits(26, 0, 14), bits(26, 16, 14)),
		"VP8L": max(bits(21, 0, 14), bits(21, 14, 14)) + 1,
		"VP8X": max(bits(24, 0, 24), bits(26, 8, 24)) + 1,
	}[string(bytes.TrimSpace(data[12:16]))]
	if edge == 0 || bits(4, 0, 31)+8 > len(data) {
		return picture{}
	}
	return picture{format: "webp", edge: edge}
}

func (r *request) checkPDF(at, encoded string) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	r.require(err == nil && bytes.HasPrefix(data, []byte("%PDF-")) && bytes.Contains(data, []byte("%%EOF")), at, "the PDF was not valid")
	r.require(!bytes.Contains(data, []byte("/Encrypt")), at, "the PDF is password protected")
}
