package intake

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gdprank/node/intake/refusal"
	"gdprank/node/intake/sheet"
)

// readBundle reads the one file or sheet of a bundle that holds the wanted series.
// Downloads come with metadata beside it, which is passed over.
func (r *request) readBundle(ctx context.Context, bundle *sheet.Bundle) (Result, error) {
	result, err := r.readMembers(ctx, bundle)
	if bundle.Hidden == nil {
		return result, err
	}
	remark := "hidden sheets are not read: " + refusal.QuoteAll(bundle.Hidden)
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Found != refusal.FoundFigures {
		refused.Add("", "%s", remark)
	} else if err == nil {
		result.Reading.Notes = append(result.Reading.Notes, remark)
	}
	return result, err
}

func (r *request) readMembers(ctx context.Context, bundle *sheet.Bundle) (Result, error) {
	noun, name := bundle.Noun, r.Series.Name
	switch len(bundle.Members) {
	case 0:
		return Result{}, refusal.New(refusal.Wrong, "there is no %s inside, and so no %s figure", noun, name)
	case 1:
		return r.read(ctx, bundle.Members[0].Open)
	}
	var (
		best    Result
		holders []string // the members that were read, or would be once they are mended
		nearest *Refusal
		boards  []string // that would take some member
	)
	for _, member := range bundle.Members {
		result, err := r.read(ctx, member.Open)
		if err == nil && result.unclear {
			err = refusal.New(refusal.Wrong, "%s", result.Suspicion.Reason).Having(refusal.FoundOtherSeries)
		}
		refused, isRefusal := errors.AsType[*Refusal](err)
		switch {
		case err == nil:
			best = result
			holders = append(holders, member.Name)
		case !isRefusal:
			return Result{}, err
		default:
			refused.Detail = fmt.Sprintf("in the %s %s, %s", noun, refusal.Quote(member.Name), refused.Detail)
			// A member that cannot be read to its end may be the one with the figures.
			if refused.Kind == refusal.TooLarge || refused.Kind == refusal.Malformed && refused.Found == refusal.FoundFigures {
				return Result{}, refused
			}
			if refused.Found == refusal.FoundFigures {
				holders = append(holders, member.Name)
			}
			if nearest == nil || refused.Found > nearest.Found {
				nearest = refused
			}
			boards = withNew(boards, refused.Boards...)
		}
		if len(holders) > 1 {
			return Result{}, refusal.New(refusal.Wrong, "more than one %s may hold %s (%s): send each on its own",
				noun, name, refusal.QuoteAll(holders)).Having(refusal.FoundFigures)
		}
	}
	if best.Observations == nil {
		if nearest.Found == refusal.FoundOtherSeries {
			nearest.Boards = boards
		}
		return Result{}, nearest
	}
	if best.Reading != nil {
		best.Reading.Notes = append(best.Reading.Notes, fmt.Sprintf("read the %s %s; no other holds %s", noun, refusal.Quote(holders[0]), name))
	}
	return best, nil
}

// withNew appends the values that a list lacks.
func withNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
