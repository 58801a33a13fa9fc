//go:build !js

package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// create never overwrites, and lets only the user read: the state may hold credentials.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w, and --output never overwrites one", err)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
