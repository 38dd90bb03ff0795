// Run with: fakectl exec --farm sample -- go test -count=1 ./...
package junimo

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

var serverURL = os.Getenv("JUNIMO_API_URL")

// control posts to the control API, which /openapi.json describes, and fails with the words of a refusal.
func control(t *testing.T, path, body string) {
	t.Helper()
	response, err := http.Post(os.Getenv("FAKECTL_URL")+path, "application/json", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", path, answer)
	}
}

func TestAnIDKeepsItsBits(t *testing.T) {
	control(t, "/reset", "")
	control(t, "/actions", `{"action": "join", "name": "Bob Smith"}`)
	players, err := Players(serverURL)
	if err != nil || len(players) != 1 || players[0] != (Player{-3000000000000000003, "Bob Smith"}) {
		t.Fatal(players, err)
	}
}

func TestTwoFailuresAreTriedAgain(t *testing.T) {
	control(t, "/reset", "")
	control(t, "/stubs", `{"path": "/players", "status": 503, "times": 2}`)
	if _, err := Players(serverURL); err != nil {
		t.Fatal(err)
	}
	control(t, "/calls/verify", `{"filter": {"path": "/players"}, "at_least": 3, "at_most": 3}`)
}
