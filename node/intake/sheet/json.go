package sheet

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gdprank/node/intake/refusal"
)

// A jsonTable is JSON that is read as a sheet. Each of its scan methods reads one shape.
type jsonTable struct {
	*Sheet
	ctx   context.Context
	data  []byte
	first Record
}

// Sheet lays the JSON out as a table. It takes records, the shapes that pandas calls "columns" and "split",
// and the replies of the World Bank's API and of the IMF's DataMapper. The first record says which it is.
func (text JSON) Sheet(ctx context.Context) (*Sheet, error) {
	j := &jsonTable{Sheet: &Sheet{Info: Info{Format: "JSON", Keyed: true}, allowance: newAllowance(ctx)}, ctx: ctx, data: text.Data}
	errSeen := errors.New("the first record has been seen")
	err := EachRecord(ctx, j.data, func(first *Record) error {
		j.first = *first
		return errSeen
	})
	has := func(key string) bool { return j.first.field(key).Value != nil }
	switch {
	case err != nil && !errors.Is(err, errSeen):
		return nil, err
	case j.first.InArray && len(j.first.Fields) == 1 && j.first.field("message").IsNested():
		return nil, worldBankError(j.first.field("message"))
	case j.first.InArray && has("per_page"):
		j.Format, j.scan = WorldBankJSON, j.scanWorldBank
	case !j.first.IsFrame():
		j.scan = j.scanRecords
	case has("values") && (len(j.first.Fields) == 1 || has("api") || has("indicators")): // a column of that name is never alone
		j.Format, j.scan = DataMapperJSON, j.scanDataMapper
	case has("columns") && has("data"):
		j.scan = j.scanSplit
	default:
		j.scan = j.scanColumns
	}
	j.Format += text.within
	return j.Sheet, nil
}

// scanRecords gives a column to each key and a row to each object. The last object may bring a new key,
// so it goes through the data twice.
func (j *jsonTable) scanRecords(visit func(Row) error) error {
	keys := keyColumns{byKey: map[string]int{}}
	if err := EachRecord(j.ctx, j.data, keys.add); err != nil {
		return err
	}
	if err := visit(Row{Line: 1, Cells: keys.labels}); err != nil {
		return err
	}
	cells := make([]string, len(keys.labels))
	givenIn := make([]int, len(cells)) // the last item that had each key
	return EachRecord(j.ctx, j.data, func(record *Record) error {
		clear(cells)
		for _, field := range record.Fields {
			column := keys.byKey[string(field.Key)]
			if givenIn[column] == record.Item {
				return badItem(record, "has the key "+refusal.Quote(string(field.Key))+" twice")
			}
			givenIn[column], cells[column] = record.Item, field.Text()
		}
		return visit(Row{Line: record.Line, Cells: cells})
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
	return refusal.New(refusal.Wrong, "line %d: item %d %s", record.Line, record.Item, what)
}
