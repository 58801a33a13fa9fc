package read

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/jsonscan"
	"carryover/core/view"
)

// validJSON stands in for gjson.Valid, which recurses without a limit.
func validJSON(text string) bool {
	return !jsonscan.DeeperThan(text, view.MaxDepth) && gjson.Valid(text)
}

// checkDepth refuses JSON that passes the limit before any damage, after which its brackets mean nothing.
func checkDepth(line int, text string) error {
	if !jsonscan.DeeperThan(text, view.MaxDepth) {
		return nil
	}
	if syntax, broken := errors.AsType[*json.SyntaxError](json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage))); broken &&
		!jsonscan.DeeperThan(text[:syntax.Offset], view.MaxDepth) {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, view.ErrTooDeep)
}
