package wiretest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
)

// Image makes a "png", "jpeg", "gif" or "animated gif" of the given width, in base64.
func Image(format string, width int) string {
	var out bytes.Buffer
	strip := image.NewPaletted(image.Rect(0, 0, width, 2), color.Palette{color.Black, color.White})
	var err error
	switch format {
	case "png":
		err = png.Encode(&out, strip)
	case "jpeg":
		err = jpeg.Encode(&out, strip, nil)
	case "gif":
		err = gif.Encode(&out, strip, nil)
	default:
		err = gif.EncodeAll(&out, &gif.GIF{Image: []*image.Paletted{strip, strip}, Delay: []int{1, 1}})
	}
	if err != nil {
		panic(err)
	}
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

// PDF makes the outline of a PDF with more entries in its trailer, such as "/Encrypt 4 0 R", in base64.
func PDF(trailer string) string {
	const objects = "%PDF-1.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n2 0 obj\n<</Type/Pages/Kids[3 0 R]/Count 1>>\nendobj\n" +
		"3 0 obj\n<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>\nendobj\n"
	return base64.StdEncoding.EncodeToString([]byte(objects + "trailer\n<</Root 1 0 R" + trailer + ">>\nstartxref\n0\n%%EOF\n"))
}

// CutShort drops the last third of base64 data.
func CutShort(data string) string { return data[:len(data)/6*4] }
