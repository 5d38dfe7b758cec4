package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"gdprank/node/intake/refusal"
)

// This file reads the replies of publishers' APIs.

// A worldBankName is a code with its name, or in an error, the kind of that with its cause.
type worldBankName struct {
	ID    string `json:"id"`
	Key   string `json:"key"`
	Value string `json:"value"`
}

// worldBankNameOf returns an empty name for a member that is missing.
func worldBankNameOf(f Field) (name worldBankName, err error) {
	if !f.IsNull() {
		err = json.Unmarshal(f.Value, &name)
	}
	return name, err
}

// worldBankError quotes the messages in which the API says that a request was wrong.
func worldBankError(messages Field) error {
	var first [1]worldBankName
	_ = json.Unmarshal(messages.Value, &first) // it fails for any that follow the first
	return refusal.New(refusal.Wrong, "this is an error from the World Bank's API, which says %s: correct the address and download it again",
		refusal.Quote(first[0].Key+": "+first[0].Value))
}

// scanWorldBank reads [page, [record, ...]], or several such replies that follow one another.
func (j *jsonTable) scanWorldBank(visit func(Row) error) error {
	header := []string{"countryiso3code", "country id", "country", "indicator", "indicator id", "unit", "obs_status", "date", "value"}
	if err := visit(Row{Line: 1, Cells: header}); err != nil {
		return err
	}
	err := EachRecord(j.ctx, j.data, func(r *Record) error {
		text := func(key string) string { return r.field(key).Text() }
		if text("per_page") != "" {
			if text("pages") != "1" && len(j.Remarks) < maxMembers {
				j.Remarks = append(j.Remarks, fmt.Sprintf("page %.9s of %.9s", text("page"), text("pages")))
			}
			j.addDate(text("lastupdated"))
			return nil
		}
		if string(r.Other) == "null" { // a page with no records
			return nil
		}
		country, countryErr := worldBankNameOf(r.field("country"))
		indicator, indicatorErr := worldBankNameOf(r.field("indicator"))
		if countryErr != nil || indicatorErr != nil {
			return refusal.New(refusal.Malformed, "line %d: item %d does not name its country and indicator as the World Bank's API does", r.Line, r.Item)
		}
		return visit(Row{Line: r.Line, Cells: []string{
			text("countryiso3code"), country.ID, country.Value, indicator.Value, indicator.ID, text("unit"), text("obs_status"), text("date"), text("value"),
		}})
	})
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Kind == refusal.Malformed {
		refused.Found = refusal.FoundFigures // so no other file is read in its place
	}
	return err
}

// scanDataMapper reads {"values": {"INDICATOR": {"USA": {"1980": 2857.3, ...}, ...}}, "api": {...}}.
func (j *jsonTable) scanDataMapper(visit func(Row) error) error {
	var indicators map[string]struct {
		Source   string `json:"source"` // such as "World Economic Outlook (April 2026)"
		Modified string `json:"last-modified"`
	}
	if described := j.first.field("indicators").Value; len(described) < maxRowBytes {
		_ = json.Unmarshal(described, &indicators) // version 1 has none, and so has no date
	}
	row := Row{Line: 1, Cells: []string{"indicator code", "country", "year", "value"}}
	if err := visit(row); err != nil {
		return err
	}
	return j.first.field("values").each(j.ctx, func(indicator Field) error {
		code := string(indicator.Key)
		j.addDate(cmp.Or(indicators[code].Modified, indicators[code].Source))
		return indicator.each(j.ctx, func(place Field) error {
			row.Cells[0], row.Cells[1] = code, string(place.Key)
			return place.each(j.ctx, func(year Field) error {
				row.Line++
				row.Cells[2], row.Cells[3] = string(year.Key), year.Text()
				return visit(row)
			})
		})
	})
}

// addDate passes on the date of a release as a footer.
func (j *jsonTable) addDate(date string) {
	footer := "Last updated: " + refusal.Clip(date, 100)
	if date != "" && len(j.Footers) < maxMembers && !slices.Contains(j.Footers, footer) {
		j.Footers = append(j.Footers, footer)
	}
}
