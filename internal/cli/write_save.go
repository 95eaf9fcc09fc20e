package cli

import (
	"fmt"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// writeSave replaces a save. If that fails, it keeps the game in a new file beside it, and the error says
// where: Windows replaces no file that another program has open, and the run must not be lost for that.
func writeSave(path string, game *launch.Game) error {
	err := atomicfile.Write(path, game.Save)
	if err == nil {
		return nil
	}
	spare := path + time.Now().Format(".20060102-150405.000")
	if atomicfile.Write(spare, game.Save) != nil {
		return err
	}
	return fmt.Errorf("%w; the world was saved to %s instead", err, spare)
}
