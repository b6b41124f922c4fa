package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// Another writer holds its turn for milliseconds, so one that holds it this long has died.
const longestTurn = 5 * time.Second

// Exclusively runs update, which reads and replaces the file at path, while no
// other program does so through this function. It does not run once ctx has ended.
func Exclusively(ctx context.Context, path string, update func() error) error {
	dest, old, err := resolve(path)
	if err != nil {
		return describe(path, err)
	}
	if isSpecial(old) {
		return update()
	}
	marker := beside(dest, "busy")
	for deadline := time.Now().Add(longestTurn); ; time.Sleep(10 * time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return err
		}
		file, err := os.OpenFile(marker, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		switch {
		case err == nil:
			return errors.Join(file.Close(), update(), os.Remove(marker))
		case !errors.Is(err, fs.ErrExist):
			return describe(path, err)
		case time.Now().After(deadline):
			return fmt.Errorf("cannot write %s: another mc is updating it; if none is running, remove %s", path, marker)
		}
	}
}
