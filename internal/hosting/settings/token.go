package settings

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// TokenVariable is the environment variable that holds a token. It comes before the token's file.
const TokenVariable = "SANDBOXCTL_TOKEN"

// TokenFile returns where a data folder keeps the operator's token.
func TokenFile(folder string) string { return filepath.Join(folder, store.TokenFile) }

// ReadOperatorToken returns "" if there is none yet.
func ReadOperatorToken(file string) (string, error) {
	if token := strings.TrimSpace(os.Getenv(TokenVariable)); token != "" {
		return token, nil
	}
	text, err := textfile.ReadPath(file, 4<<10)
	if errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return strings.TrimSpace(text), err
}

// EnsureOperatorToken makes a token if there is none yet, in a file that only its owner can read.
func EnsureOperatorToken(file string) (string, error) {
	token, err := ReadOperatorToken(file)
	if token != "" || err != nil {
		return token, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	token = host.NewToken()
	return token, atomicfile.WriteSecret(file, func(w io.Writer) error {
		_, err := io.WriteString(w, token+"\n")
		return err
	})
}
