package gossip

import (
	"encoding/hex"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/memberlist"
)

// These samples are frozen: every later release must read them, so never make them anew.
const (
	frozenFirstMeta   = "92c40161c403646972"
	frozenMeta        = "93c40161c403646972cf0006252daeff8000"
	frozenVersionMeta = "94c40161c403646972cf0006252daeff8000c4027632"
	frozenJoinState   = "9407c403613a31019195c40162c403623a31c403646972cf0006252daeff80003c"
	frozenStart       = 1729728000000000
)

func unhex(text string) []byte {
	bytes, _ := hex.DecodeString(text)
	return bytes
}

func TestMetaCarriesTheVersionAndAlwaysFits(t *testing.T) {
	for meta, version := range map[string]string{frozenFirstMeta: "", frozenMeta: "", frozenVersionMeta: "v2"} {
		if m, ok := memberOf(&memberlist.Node{Meta: unhex(meta)}); !ok || m.Version != version {
			t.Errorf("%s reads as %+v", meta, m)
		}
	}
	g := &Gossip{config: Config{Name: "a", Directory: "dir", Version: "v2"}, started: time.UnixMicro(frozenStart)}
	if got := hex.EncodeToString(g.meta()); got != frozenVersionMeta {
		t.Errorf("the meta is written as %s", got)
	}
	g.config.Name, g.config.Version = strings.Repeat("n", MaxName), strings.Repeat("v", 1000)
	if size := len(g.meta()); size > memberlist.MetaMaxSize {
		t.Errorf("the meta has %d bytes", size)
	}
}

func TestMetaAndJoinStatesOfFormatOneAreStillRead(t *testing.T) {
	for meta, started := range map[string]int64{frozenFirstMeta: 0, frozenMeta: frozenStart} {
		if m, ok := memberOf(&memberlist.Node{Meta: unhex(meta)}); !ok || m.Name != "a" || m.Directory != "dir" || m.Started != started {
			t.Errorf("%s reads as %+v", meta, m)
		}
	}
	want := joinState{run: 7, address: "a:1", refuses: true, left: []departure{{"b", "b:1", "dir", frozenStart, time.Minute}}}
	if got := decodeJoinState(unhex(frozenJoinState)); !reflect.DeepEqual(got, want) || hex.EncodeToString(want.encode()) != frozenJoinState {
		t.Errorf("the joinState reads as %+v, and is written as %x", got, want.encode())
	}
	for end := range len(frozenJoinState) / 2 {
		if got := decodeJoinState(unhex(frozenJoinState)[:end]); !reflect.DeepEqual(got, joinState{}) {
			t.Errorf("its first %d bytes read as %+v", end, got)
		}
	}
}
