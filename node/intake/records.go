package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gdprank/node/gdp"
	"gdprank/node/intake/meaning"
	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// errIsTable says that JSON is more than records with the documented keys, and is to be read as any other table.
var errIsTable = errors.New("the JSON is a table")

// readJSON first tries for objects that have only the documented keys. Their meaning is fixed, so they need no plan,
// and one object costs only a few allocations. Of two figures for one country, year and as_of, the later wins.
// Ten countries or more get a table's checks.
func (r *request) readJSON(ctx context.Context, text sheet.JSON) (Result, error) {
	all := records{verdict: verdict{request: r}}
	err := errIsTable
	if !r.onlyLists {
		err = sheet.EachRecord(ctx, text.Data, all.add)
	}
	if err == nil && !all.isTableAfterAll() {
		return all.finish()
	}
	if refused, ok := errors.AsType[*Refusal](err); ok {
		refused.Found = all.found()
	}
	if err != nil && !errors.Is(err, errIsTable) {
		return Result{}, err
	}
	table, err := text.Sheet(ctx)
	if err != nil {
		return Result{}, err
	}
	return r.readSheet(table)
}

// records is what the records of a body have given so far.
type records struct {
	verdict

	// A program that names one figure wrongly must be told. In a table, these are only rows to pass over.
	hasNull, hasAggregateOrZero bool
}

func (r *records) add(record *sheet.Record) error {
	if record.Item > gdp.MaxFigures {
		return tooManyFigures()
	}
	var o object
	err := o.fill(record, r.Series)
	// A single object with an extra key is refused, since that may be a typo or a currency.
	if record.IsFrame() || !record.Alone && o.isLikeRow {
		return errIsTable
	}
	place := gdp.FindPlace(o.text[keyCountry])
	if err == nil {
		err = r.addFigure(&o, place)
	}
	if err == nil {
		return nil
	}
	r.hasNull = r.hasNull || o.nullValue && !record.Alone
	if place.Kind == gdp.IsAggregate {
		r.hasAggregateOrZero = true
	} else {
		r.bad.lose(o.text[keyValue], o.scale)
	}
	if record.InArray && !r.bad.Full() { // an array is often one line
		err = fmt.Errorf("item %d: %w", record.Item, err)
	}
	r.reject(record.Line, err, place)
	return nil
}

// addFigure gives a figure the year, date, claim and source of its object, or else the request's.
func (r *records) addFigure(o *object, place gdp.Place) (err error) {
	text := r.Series.WithoutSign(strings.TrimSpace(o.text[keyValue]))
	amount, isAmount := meaning.ScanAmount(text)
	switch {
	case place.Kind != gdp.IsCountry:
		return r.bad.notACountry(o.text[keyCountry], place)
	case o.badUnit != nil:
		return o.badUnit
	case text == "":
		return fmt.Errorf("%s is missing: give a number of %s", valueKey(r.Series), r.Series.UnitName)
	case !isAmount:
		return r.Series.NotAnAmount(text)
	}
	figure := gdp.Observation{Country: place.Country, Year: r.Year, AsOf: r.AsOf, Source: cmp.Or(o.text[keySource], r.Source)}
	if figure.Value, err = r.Series.Value(&amount, meaning.DecimalPoint, cmp.Or(o.scale, r.scale)); err != nil {
		r.hasAggregateOrZero = r.hasAggregateOrZero || amount.Zero
		return err
	}
	var yearErr, dateErr error
	if year := strings.TrimSpace(o.text[keyYear]); year != "" {
		figure.Year, yearErr = meaning.ParseYear(year)
	}
	if date := strings.TrimSpace(o.text[keyAsOf]); date != "" {
		figure.AsOf, dateErr = meaning.ParseAsOf(date, r.Now)
	}
	if figure.Claim, err = meaning.ParseClaim(o.text[keyProjected]); figure.Claim == gdp.Projection && figure.Year == gdp.NoYear {
		err = refusal.About(o.text[keyProjected], errYearlessProjection)
	}
	if err := cmp.Or(yearErr, dateErr, err, meaning.CheckSource(figure.Source)); err != nil {
		return err
	}
	if amount.Scale == gdp.Unscaled && o.scale == gdp.Unscaled {
		r.sizes.add(&figure, text, r.scale, true)
	}
	r.figures = append(r.figures, figure)
	return nil
}

// isTableAfterAll reports whether there are rows to pass over: blanks or, among ten countries, aggregates, zeros and
// those with a source that says something like "PPP".
func (r *records) isTableAfterAll() bool {
	if !r.isTable() {
		return r.hasNull && !r.SkipInvalid
	}
	const mostSources = 50
	sources := []string{"", r.Source}
	for i := 0; i < len(r.figures) && len(sources) < mostSources; i++ {
		sources = withNew(sources, r.figures[i].Source)
	}
	return (r.hasNull || r.hasAggregateOrZero) && !r.SkipInvalid ||
		slices.ContainsFunc(sources[2:], func(text string) bool { return basisOf(text).Has(r.Series.Unwanted()) })
}

func (r *records) finish() (Result, error) {
	r.result.Scale = r.sizes.adjustable(r.scale, len(r.figures))
	if r.isTable() {
		r.result.Suspicion = r.checkFigures(r.figures)
		r.checkForecasts()
	}
	r.checkBadRows(r.scale)
	if len(r.figures) == 0 && r.bad.Count == 0 {
		r.refuse("", "the array is empty, so it holds no %s figure", r.Series.Name)
	}
	r.figures = keepLast(r.figures, func(_, _ int) {})
	return r.conclude(r.found())
}

// The documented keys of JSON, by their place in keyNames.
const (
	keyCountry = iota
	keyValue
	keyYear
	keyUnit
	keySource
	keyAsOf
	keyProjected
)

var keyNames = [...]string{"country", "value", "year", "unit", "source", "as_of", "projected"}

// valueKey returns the usual key of a figure of the series.
func valueKey(series *meaning.Series) string { return cmp.Or(series.Key, keyNames[keyValue]) }

// An object is a record with the documented keys.
type object struct {
	text      [len(keyNames)]string // empty where the key is missing or null
	scale     gdp.Scale             // from its unit
	badUnit   error
	nullValue bool

	// It has what only the row of a table may have: another key, two figures as in a ranking, or beside the key "value",
	// a word for a blank or a unit in words, such as "USD".
	isLikeRow bool
}

// fill takes the keys of a record, in any letter case.
func (o *object) fill(record *sheet.Record, series *meaning.Series) (err error) {
	if record.Other != nil {
		return refusal.Faultf(string(record.Other[:min(len(record.Other), 200)]), `is not an object such as {"country": "DEU", %q: 4.5e12}`, valueKey(series))
	}
	keys := keyNames
	keys[keyValue] = valueKey(series)
	var given [len(keys)]bool
	var unknown []string
	var saysValue bool
	for _, field := range record.Fields {
		isNamed := func(name string) bool {
			return len(name) == len(field.Key) && strings.EqualFold(name, string(field.Key))
		}
		key := slices.IndexFunc(keys[:], isNamed)
		if isNamed(keyNames[keyValue]) {
			key, saysValue = keyValue, true
		}
		switch {
		case key < 0:
			unknown = append(unknown, string(field.Key))
		case field.IsNull():
			o.nullValue = o.nullValue || key == keyValue
		case given[key]:
			o.isLikeRow = o.isLikeRow || key == keyValue
			err = refusal.Faultf(string(field.Key), "gives the %s twice in one object", keyNames[key])
		case field.IsNested():
			err = refusal.Faultf(string(field.Key), "holds an object or an array: give one value")
		default:
			o.text[key], given[key] = field.Text(), true
		}
	}
	o.scale, o.badUnit = series.ParseUnit(o.text[keyUnit])
	value := o.text[keyValue]
	o.isLikeRow = o.isLikeRow || unknown != nil || saysValue && (o.badUnit != nil || value != "" && meaning.IsBlank(value))
	if unknown != nil {
		return refusal.About(unknown[0], fmt.Errorf("unknown key %s: the keys are %s, and %s is in %s",
			refusal.QuoteAll(unknown), strings.Join(keys[:], ", "), keys[keyValue], series.UnitName))
	}
	return err
}
