package write_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"carryover/core/internal/write"
	"carryover/core/view"
	"carryover/core/wiretest"
)

// withHeavyPictures is a prompt with images of so many bytes each. A decoder skips what follows an image's end.
func withHeavyPictures(count, bytes int) write.State {
	png, _ := base64.StdEncoding.DecodeString(wiretest.Image("png", 1))
	url := "data:image/png;base64," + base64.StdEncoding.EncodeToString(append(png, make([]byte, bytes)...))
	prompt := user("see")
	for range count {
		prompt = withPicture(prompt, url)
		picture := prompt[len(prompt)-1].Attachment
		picture.Type, picture.Width, picture.Height = "image/png", 1, 2
	}
	return stateOf("", prompt)
}

func TestAnExportIsWithinTheLimitsOnBytes(t *testing.T) {
	for _, c := range []struct {
		format  string
		state   write.State
		warning string
	}{
		{"anthropic", withHeavyPictures(1, 8<<20), "an image of too many bytes (line 2)"},
		{"anthropic", withHeavyPictures(9, 3<<20), "a request of too many bytes (line 2, and 3 more)"},
		{"openai", stateOf("", exchange("1", "cat", "{}", strings.Repeat("log ", 3<<20))), "a text that is too long (line 2)"},
	} {
		file := export(t, c.state, view.Export{Format: c.format})
		api, body := wiretest.Messages, string(file.Data)
		if c.format == "openai" {
			api, body = wiretest.Chat, `{"messages":`+body+`}`
		}
		if err := api(body, ""); err != nil {
			t.Errorf("with %s: %v", c.warning, err)
		}
		checkHolds(t, "the warnings", strings.Join(file.Warnings, "\n"), c.warning)
	}
}
