package docs_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// usualURL is how the manual names a server. Examples reach the one that their page started instead.
const usualURL = "http://127.0.0.1:7777"

// A shell lasts for one page.
type shell struct {
	page   *testing.T
	root   string
	server *servertest.Server

	usesGit bool
}

// serve stands in for "sandboxctl serve ARGS &".
func (s *shell) serve(args []string) {
	s.server = servertest.New(s.page, args...)
	s.server.Data = "sandbox-data"
	s.server.Start()
	s.page.Setenv("SANDBOXCTL_TOKEN", servertest.Operator)
}

// curl knows -H for a token, -X, -d and --data-binary, -o, and a URL on the page's server.
func (s *shell) curl(t *testing.T, args []string) string {
	var method, token, body, path, output string
	for len(args) > 0 {
		if rest, isURL := strings.CutPrefix(args[0], s.server.URL); isURL {
			path, args = rest, args[1:]
			continue
		}
		switch value := args[1]; args[0] {
		case "-H":
			token = strings.TrimPrefix(value, "Authorization: Bearer ")
		case "-X":
			method = value
		case "-d":
			body = value
		case "--data-binary":
			data, err := os.ReadFile(strings.TrimPrefix(value, "@"))
			require.NoError(t, err)
			body = string(data)
		case "-o":
			output = value
		default:
			t.Fatalf("there is no way to run curl %s", args[0])
		}
		args = args[2:]
	}
	if method == "" && body != "" {
		method = "POST"
	} else if method == "" {
		method = "GET"
	}
	answer := s.server.As(token, method+" "+path, body).Body
	if output != "" {
		writeFile(t, output, answer)
		return ""
	}
	return answer
}
