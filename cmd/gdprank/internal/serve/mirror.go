package serve

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"gdprank/node/api"
	"gdprank/node/board"
	"gdprank/node/client"
	"gdprank/node/mirror"
)

// validateMirror also spells the URLs and the boards in one way.
func (f *Flags) validateMirror() (err error) {
	switch {
	case len(f.Mirror) == 0 && (len(f.MirrorBoard) > 0 || f.MirrorTokenFile != ""):
		return errors.New("--mirror-board and --mirror-token-file need --mirror")
	case len(f.Mirror) > 0 && (len(f.Seed) > 0 || f.Gossip != "" || f.Advertise != "" || f.KeyFile != ""):
		return errors.New("a mirror is no member of a cluster, so --mirror does not go with --seed, --gossip, --advertise or --key-file")
	}
	for i, node := range f.Mirror {
		if f.Mirror[i], err = client.NodeURL(node); err != nil {
			return fmt.Errorf("--mirror: %w", err)
		}
	}
	for i, id := range f.MirrorBoard {
		b, err := board.Find(strings.TrimSpace(id))
		if err != nil {
			return fmt.Errorf("--mirror-board: %w", err)
		}
		f.MirrorBoard[i] = b.ID
	}
	return nil
}

func (f *Flags) mirrorSettings() (mirror.Settings, error) {
	set := func(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
	upstream := api.Upstream{Transport: http.DefaultTransport, Token: func() string { return *f.mirrorToken.Load() }}
	return mirror.Settings{URLs: set(f.Mirror), Boards: set(f.MirrorBoard), Ask: upstream.Ask}, f.loadMirrorToken()
}

func (f *Flags) loadMirrorToken() error {
	token, err := FirstToken("mirror-token", f.MirrorTokenFile)
	if err == nil {
		f.mirrorToken.Store(&token)
	}
	return err
}
