package mirror

import (
	"slices"
	"time"
)

// A Source is a cluster whose records a node has, and how well the node is in touch with it. Each node tells its
// mirrors of its sources, so that a leaf of a tree knows as much as the root.
//
// As in path-vector routing, a source lists the mirrors that it came through, and a mirror ignores one that lists
// itself. So mirrors in a loop neither wait for each other, nor vouch for a cluster that all of them have lost.
type Source struct {
	// Members are the ids of the cluster's data directories, past ones too, or the URL of an upstream that has never
	// answered. Names would not tell clusters apart, since most keep the default.
	Members []string  `json:"members"`
	Via     []string  `json:"via,omitempty"`
	Pending bool      `json:"pending,omitzero"` // the node has yet to catch up with it
	Lost    time.Time `json:"lost,omitzero"`    // since when nothing is known of it
}

func (s Source) sameCluster(other Source) bool {
	return slices.ContainsFunc(s.Members, func(id string) bool { return slices.Contains(other.Members, id) })
}

// earlier returns the earlier of two times, where zero means never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// beats compares two ways to one cluster. The one that is in touch or was lost last is better, and then the shorter.
func (s Source) beats(other Source) bool {
	if s.Lost.Equal(other.Lost) {
		return len(s.Via) < len(other.Via)
	}
	return earlier(s.Lost, other.Lost).Equal(other.Lost)
}

func (u *upstream) sharesCluster(other *upstream) bool {
	return slices.ContainsFunc(u.sources, func(s Source) bool { return slices.ContainsFunc(other.sources, s.sameCluster) })
}

// Sources returns the best way to each cluster and, while the mirror is not ready, the best that is pending.
func (m *Mirror) Sources() []Source {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.judge()
	return m.sources()
}

func (m *Mirror) sources() (best []Source) {
	for _, u := range m.upstreams {
		pending := !u.reached
		for _, s := range u.sources {
			s.Via, s.Pending, s.Lost = append(slices.Clone(s.Via), m.config.ID), pending, earlier(s.Lost, u.lost)
			rival := slices.IndexFunc(best, func(other Source) bool { return other.sameCluster(s) && other.Pending == s.Pending })
			if rival < 0 {
				best = append(best, s)
			} else if s.beats(best[rival]) {
				best[rival] = s
			}
		}
	}
	return best
}

// Lost returns the earliest time since which the mirror has no way to one of its clusters, or zero. It takes no lock.
func (m *Mirror) Lost() time.Time { return *m.lost.Load() }

func (m *Mirror) firstLoss() (lost time.Time) {
	sources := m.sources()
	if len(sources) == 0 { // its upstreams only follow it
		return earlier(m.Lost(), m.config.Clock())
	}
	for _, s := range sources {
		lost = earlier(lost, s.Lost)
	}
	return lost
}
