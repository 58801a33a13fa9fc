package parse

import (
	"bytes"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"
)

func TestImageSizes(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 300, 258))
	var asPNG, asGIF, asJPEG bytes.Buffer
	if err := errors.Join(png.Encode(&asPNG, picture), gif.Encode(&asGIF, picture, nil), jpeg.Encode(&asJPEG, picture, nil)); err != nil {
		t.Fatal(err)
	}
	const riff, size = "RIFF\x00\x00\x00\x00WEBP", "\x00\x00\x00\x00"
	for name, data := range map[string]string{
		"PNG": asPNG.String(), "GIF": asGIF.String(), "JPEG": asJPEG.String(),
		"JPEG with a long comment": "\xff\xd8\xff\xfe\x20\x02" + strings.Repeat("\xff\xc0", 0x1000) + asJPEG.String()[2:],
		"lossy WebP":               riff + "VP8 " + size + "\x00\x00\x00\x9d\x01\x2a\x2c\x01\x02\x01",
		"lossless WebP":            riff + "VP8L" + size + "\x2f\x2b\x41\x40\x00",
		"extended WebP":            riff + "VP8X" + size + size + "\x2b\x01\x00\x01\x01\x00",
	} {
		if width, height := imageSize(strings.NewReader(data)); width != 300 || height != 258 {
			t.Errorf("%s: got %d by %d", name, width, height)
		}
		if width, _ := imageSize(strings.NewReader(data[:5])); width != 0 {
			t.Errorf("%s, torn: got a width of %d", name, width)
		}
	}
}
