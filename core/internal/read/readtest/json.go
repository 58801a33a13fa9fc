package readtest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// Lines ends each row with a newline.
func Lines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

// Array is a JSON array.
func Array(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

// Quote is a JSON string.
func Quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

// With adds fields to a JSON object.
func With(object, fields string) string { return object[:len(object)-1] + "," + fields + "}" }

// Picture is a PNG in base64.
func Picture(width, height int) string {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		panic(err)
	}
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

// PictureURL is a Picture's data URL, as a JSON string.
func PictureURL(width, height int) string {
	return Quote("data:image/png;base64," + Picture(width, height))
}

// Zstd packs text as one frame.
func Zstd(text string) string {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		panic(err)
	}
	return string(encoder.EncodeAll([]byte(text), nil))
}
