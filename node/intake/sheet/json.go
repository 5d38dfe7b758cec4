package sheet

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gdprank/node/intake/refusal"
)

// FromJSON lays JSON out as a table. It takes records, the shapes that pandas calls "columns" and "split",
// and the replies of the World Bank's API and of the IMF's DataMapper.
func FromJSON(ctx context.Context, content Content) (*Sheet, error) {
	data := content.JSON
	if err := worldBankError(data); err != nil {
		return nil, err
	}
	s := &Sheet{Info: Info{Format: "JSON", Keyed: true}, allowance: newAllowance(ctx)}
	if isWorldBankReply(data) {
		s.Format = WorldBankJSON
		s.scan = func(visit func(Row) error) error { return scanWorldBank(ctx, data, &s.Info, visit) }
	} else if err := s.layOut(ctx, data); err != nil {
		return nil, err
	}
	s.Format += content.Within
	return s, nil
}

// layOut chooses how to scan JSON, by its first record.
func (s *Sheet) layOut(ctx context.Context, data []byte) error {
	var frame []Field
	errSeen := errors.New("the first record has been seen")
	err := EachRecord(ctx, data, func(first *Record) error {
		if first.IsFrame() {
			frame = slices.Clone(first.Fields)
		}
		return errSeen
	})
	if err != nil && !errors.Is(err, errSeen) {
		return err
	}
	switch {
	case frame == nil:
		s.scan = func(visit func(Row) error) error { return scanRecords(ctx, data, visit) }
	case isDataMapperReply(frame):
		s.Format = DataMapperJSON
		s.scan = func(visit func(Row) error) error { return scanDataMapper(ctx, frame, &s.Info, visit) }
	case valueOf(frame, "columns") != nil && valueOf(frame, "data") != nil:
		s.scan = func(visit func(Row) error) error { return scanSplit(ctx, frame, visit) }
	default:
		s.scan = func(visit func(Row) error) error { return scanColumns(ctx, frame, visit) }
	}
	return nil
}

// scanRecords gives a column to each key and a row to each object. The last object may bring a new key,
// so it goes through the data twice.
func scanRecords(ctx context.Context, data []byte, visit func(Row) error) error {
	keys := keyColumns{byKey: map[string]int{}}
	if err := EachRecord(ctx, data, keys.add); err != nil {
		return err
	}
	if err := visit(Row{Line: 1, Cells: keys.labels}); err != nil {
		return err
	}
	cells := make([]string, len(keys.labels))
	lastCells := make([]string, len(keys.labels))
	givenIn := make([]int, len(keys.labels)) // the last item that had each key
	return EachRecord(ctx, data, func(record *Record) error {
		cells, lastCells = lastCells, cells
		clear(cells)
		for _, field := range record.Fields {
			column := keys.byKey[string(field.Key)]
			if givenIn[column] == record.Item {
				return badItem(record, "has the key "+refusal.Quote(string(field.Key))+" twice")
			}
			givenIn[column] = record.Item
			if string(unquote(field.Value)) == lastCells[column] { // most cells repeat, and so need no copy
				cells[column] = lastCells[column]
			} else {
				cells[column] = field.Text()
			}
		}
		return visit(Row{Line: record.Line(), Cells: cells})
	})
}

// keyColumns gives each key of some records a column. Keys that differ only in case share one.
type keyColumns struct {
	labels []string
	byKey  map[string]int
}

func (k *keyColumns) add(record *Record) error {
	if record.Other != nil {
		return badItem(record, "is not an object, though others are")
	}
	for _, field := range record.Fields {
		if _, ok := k.byKey[string(field.Key)]; ok {
			continue
		}
		if len(k.byKey) >= MaxColumns {
			return refusal.OverLimit("the JSON has more than %d different keys", MaxColumns)
		}
		key := string(field.Key)
		column := slices.IndexFunc(k.labels, func(label string) bool { return strings.EqualFold(label, key) })
		if column < 0 {
			column = len(k.labels)
			k.labels = append(k.labels, key)
		}
		k.byKey[key] = column
	}
	return nil
}

func badItem(record *Record, what string) error {
	return refusal.New(refusal.Wrong, "line %d: item %d %s", record.Line(), record.Item, what)
}
