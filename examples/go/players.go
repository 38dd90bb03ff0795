// Package junimo is the code under test: a small client of JunimoServer.
package junimo

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// Player is somebody who is online.
type Player struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// Players asks who is online. It tries up to three times while the server answers with an error of its own.
func Players(serverURL string) ([]Player, error) {
	for attempt := 1; ; attempt++ {
		response, err := http.Get(serverURL + "/players")
		if err != nil {
			return nil, err
		}
		var answer struct{ Players []Player }
		err = json.NewDecoder(response.Body).Decode(&answer)
		response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return answer.Players, err
		}
		if response.StatusCode < 500 || attempt == 3 {
			return nil, fmt.Errorf("the server answers %s", response.Status)
		}
	}
}
