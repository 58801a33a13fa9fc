//go:build !js

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// create saves a file whole or not at all. It never overwrites, and lets only the user read.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w, and --output never overwrites one", err)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	// Some file systems report a full disk only when the data is flushed.
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(fmt.Errorf("nothing was saved: %w", err), os.Remove(path))
	}
	return nil
}
