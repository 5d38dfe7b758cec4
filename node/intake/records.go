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
	"gdprank/node/wire"
)

// errIsTable says that JSON has more than readRecords takes, and is to be read as any other table.
var errIsTable = errors.New("the JSON is a table")

// readRecords reads JSON objects that have only the documented keys. Their meaning is fixed, so they need no plan,
// and one object costs only a few allocations. Of two figures for one country, year and as_of, the later wins.
// Ten countries or more get a table's checks.
func (r *request) readRecords(ctx context.Context, data []byte) (Result, error) {
	if r.onlyLists {
		return Result{}, errIsTable
	}
	all := records{request: r}
	if err := sheet.EachRecord(ctx, data, all.add); err != nil {
		if refused, ok := errors.AsType[*Refusal](err); ok {
			refused.Found = findingOf(len(all.figures))
		}
		return Result{}, err
	}
	return all.finish()
}

// records is what the records of a body have given so far.
type records struct {
	*request
	figures []gdp.Observation
	sizes   sizes
	bad     badRows

	// A program that names one figure wrongly must be told. In a table, these are only rows to pass over.
	hasNull, hasAggregateOrZero bool
}

func (r *records) add(record *sheet.Record) error {
	if record.Item > gdp.MaxFigures {
		return tooManyFigures()
	}
	var fields object
	f := fields.fill(record, r.Series)
	// A single object with an extra key is refused, since that may be a typo or a currency.
	hasExtraKey := errors.Is(f.Err, errUnknownKey) || fields.repeatsValue
	if record.IsFrame() || !record.Alone && (hasExtraKey || r.isLikeTable(record, &fields)) {
		return errIsTable
	}
	place := gdp.FindPlace(fields.text[keyCountry])
	if f.Err == nil && place.Kind != gdp.IsCountry {
		f = r.bad.notACountry(fields.text[keyCountry], false)
		if place.Kind == gdp.IsUnknown {
			r.bad.noteUnknown(f.Value)
		}
	}
	if f.Err == nil {
		f = r.addFigure(&fields, place.Country)
	}
	if f.Err != nil {
		r.reject(record, &fields, place, f)
	}
	return nil
}

// isLikeTable reports whether a record with the key "value" has what only the row of a table may have: a unit in
// words, such as "USD", or a word for a blank.
func (r *records) isLikeTable(record *sheet.Record, fields *object) bool {
	_, badUnit := r.Series.ParseUnit(fields.text[keyUnit])
	value := fields.text[keyValue]
	if badUnit == nil && (value == "" || !meaning.IsBlank(value)) {
		return false
	}
	return slices.ContainsFunc(record.Fields, func(f sheet.Field) bool { return strings.EqualFold(string(f.Key), keyNames[keyValue]) })
}

func (r *records) addFigure(fields *object, c gdp.Country) refusal.Fault {
	figure, text := gdp.Observation{Country: c}, fields.text[keyValue]
	amount, own, f := fields.amount(r.Series)
	if f.Err != nil {
		return f
	}
	isBare := amount.Scale == gdp.Unscaled && own == gdp.Unscaled
	var err error
	if figure.Value, err = r.Series.Value(&amount, meaning.DecimalPoint, cmp.Or(own, r.scale)); err != nil {
		r.hasAggregateOrZero = r.hasAggregateOrZero || amount.Zero
		return refusal.Fault{Value: text, Err: err}
	}
	if f := fields.details(&figure, r.request); f.Err != nil {
		return f
	}
	if isBare {
		r.sizes.add(&figure, text, r.scale, true)
	}
	r.figures = append(r.figures, figure)
	return refusal.Fault{}
}

func (r *records) reject(record *sheet.Record, fields *object, place gdp.Place, f refusal.Fault) {
	r.hasNull = r.hasNull || fields.nullValue && !record.Alone
	if place.Kind == gdp.IsAggregate {
		r.hasAggregateOrZero = true
	} else {
		own, _ := r.Series.ParseUnit(fields.text[keyUnit]) // a bad unit is as good as none here
		r.bad.lose(fields.text[keyValue], own)
	}
	if record.InArray { // an array is often one line
		f.Err = fmt.Errorf("item %d: %w", record.Item, f.Err)
	}
	r.bad.add(record.Line(), f, place, r.Series)
}

func (r *records) finish() (Result, error) {
	isTable := isTable(r.figures)
	hasRowsToPassOver := r.hasNull || isTable && r.hasAggregateOrZero
	if hasRowsToPassOver && !r.SkipInvalid || isTable && r.hasSourceOfOtherSeries() {
		return Result{}, errIsTable
	}
	var v verdict
	result := Result{Skipped: wire.Skipped{Invalid: r.bad.Count}, BadRows: r.bad.First, Scale: r.sizes.adjustable(r.scale, len(r.figures))}
	if isTable {
		result.Suspicion = v.checkFigures(r.request, r.figures, &r.sizes, &result, nil)
		v.checkForecasts(r.figures, r.Now)
	}
	v.checkBadRows(&r.bad, r.figures, r.scale, r.request)
	if len(r.figures) == 0 && r.bad.Count == 0 {
		v.refuse("", "the array is empty, so it holds no %s figure", r.Series.Name)
	}
	if err := v.err(findingOf(len(r.figures)), result.Suspicion); err != nil {
		return Result{}, err
	}
	result.Observations = keepLast(r.figures, func(_, _ int) {})
	return result, nil
}

// hasSourceOfOtherSeries reports whether one of the first few sources says something like "PPP".
func (r *records) hasSourceOfOtherSeries() bool {
	const most = 50
	sources := []string{"", r.Source}
	for i := 0; i < len(r.figures) && len(sources) < most; i++ {
		sources = withNew(sources, r.figures[i].Source)
	}
	return slices.ContainsFunc(sources[2:], func(text string) bool { return basisOf(text).Has(r.Series.Unwanted()) })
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

// documentedKey finds a documented key, in any letter case.
func documentedKey(name []byte, series *meaning.Series) (key int, ok bool) {
	if series.Key != "" && strings.EqualFold(series.Key, string(name)) {
		return keyValue, true
	}
	for key, known := range keyNames {
		if len(known) == len(name) && strings.EqualFold(known, string(name)) {
			return key, true
		}
	}
	return 0, false
}

// valueKey returns the usual key of a figure of the series.
func valueKey(series *meaning.Series) string { return cmp.Or(series.Key, keyNames[keyValue]) }

// An object is a record with the documented keys.
type object struct {
	text      [len(keyNames)]string // empty where the key is missing or null
	nullValue bool

	repeatsValue bool // as the rows of a ranking do
}

var errUnknownKey = errors.New("unknown key")

// fill takes the keys of a record.
func (o *object) fill(record *sheet.Record, series *meaning.Series) (f refusal.Fault) {
	if record.Other != nil {
		start := record.Other[:min(len(record.Other), 200)]
		return refusal.Faultf(string(start), `is not an object such as {"country": "DEU", %q: 4.5e12}`, valueKey(series))
	}
	var given [len(keyNames)]bool
	var unknown []string
	for _, field := range record.Fields {
		key, ok := documentedKey(field.Key, series)
		switch {
		case !ok:
			unknown = append(unknown, string(field.Key))
		case field.IsNull():
			o.nullValue = o.nullValue || key == keyValue
		case given[key]:
			o.repeatsValue = o.repeatsValue || key == keyValue
			f = refusal.Faultf(string(field.Key), "is given twice in one object")
			if key == keyValue && valueKey(series) != keyNames[keyValue] {
				f = refusal.Faultf(string(field.Key), "is given twice in one object, where gdp and value mean the same")
			}
		case field.IsNested():
			f = refusal.Faultf(string(field.Key), "holds an object or an array: give one value")
		default:
			o.text[key], given[key] = field.Text(), true
		}
	}
	if unknown != nil {
		keys := keyNames
		keys[keyValue] = valueKey(series)
		return refusal.Fault{Value: unknown[0], Err: fmt.Errorf("%w %s: the keys are %s, and %s is in %s",
			errUnknownKey, refusal.QuoteAll(unknown), strings.Join(keys[:], ", "), keys[keyValue], series.UnitName)}
	}
	return f
}

// amount reads the figure, and the scale that the object gives it.
func (o *object) amount(series *meaning.Series) (amount meaning.Amount, scale gdp.Scale, f refusal.Fault) {
	scale, err := series.ParseUnit(o.text[keyUnit])
	if err != nil {
		return amount, scale, refusal.Fault{Value: o.text[keyUnit], Err: err}
	}
	text := series.WithoutSign(strings.TrimSpace(o.text[keyValue]))
	if text == "" {
		return amount, scale, refusal.Fault{Value: "", Err: fmt.Errorf("%s is missing: give a number of %s", valueKey(series), series.UnitName)}
	}
	amount, ok := meaning.ScanAmount(text)
	if !ok {
		return amount, scale, refusal.Fault{Value: text, Err: series.NotAnAmount(text)}
	}
	return amount, scale, refusal.Fault{}
}

// details gives a figure its year, date, claim and source: the object's own, or else the request's.
func (o *object) details(figure *gdp.Observation, r *request) refusal.Fault {
	figure.Year, figure.AsOf = r.Year, r.AsOf
	figure.Source = cmp.Or(o.text[keySource], r.Source)
	var err error
	if text := strings.TrimSpace(o.text[keyYear]); text != "" {
		if figure.Year, err = meaning.ParseYear(text); err != nil {
			return refusal.Fault{Value: text, Err: err}
		}
	}
	if text := strings.TrimSpace(o.text[keyAsOf]); text != "" {
		if figure.AsOf, err = meaning.ParseAsOf(text, r.Now); err != nil {
			return refusal.Fault{Value: text, Err: err}
		}
	}
	if figure.Claim, err = meaning.ParseClaim(o.text[keyProjected]); err != nil {
		return refusal.Fault{Value: o.text[keyProjected], Err: err}
	}
	if figure.Claim == gdp.Projection && figure.Year == gdp.NoYear {
		return refusal.Fault{Value: o.text[keyProjected], Err: errYearlessProjection}
	}
	return refusal.Fault{Value: figure.Source, Err: meaning.CheckSource(figure.Source)}
}
