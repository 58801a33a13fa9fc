//go:build !js

package main

import "testing"

func TestJoinedSegmentsFillTheSameMemory(t *testing.T) {
	const before, after = "\x00asm\x01\x00\x00\x00" + "\x0a\x02\x0b\x0b", "\x00\x01\x00"
	got, err := joinSegments([]byte(before + "\x0b\x0e\x02" + "\x00\x41\x05\x0b\x01c" + "\x00\x41\x01\x0b\x02ab" + after))
	if want := before + "\x0b\x0c\x01" + "\x00\x41\x00\x0b\x06\x00ab\x00\x00c" + after; err != nil || string(got) != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	if _, err := joinSegments([]byte(before + "\x0b\x06\x01" + "\x01\x03abc" + after)); err == nil {
		t.Error("a passive segment was taken for one with an offset")
	}
}
