package api

import (
	"slices"
	"strings"
	"testing"

	"gdprank/node/wire"
)

func TestTheSameReleaseAgainKeepsACorrection(t *testing.T) {
	t.Parallel()
	p, again := holding(t), table(1, "2022", "2023")
	p.expect(201, "POST /v1/ingestions?year=2023", figure("USA", 28e12))
	r := p.expect(200, "POST /v1/ingestions?as_of=2024-10&force=true", again)
	receipt := as[wire.Receipt](r)
	p.equal([]any{receipt.ID, receipt.Unchanged, receipt.Superseded, r.Header.Get("Location")}, "[release true 1 /v1/ingestions/release]")
	p.equal(as[wire.Problem](p.expect(409, "PUT /v1/ingestions/nightly?as_of=2024-10", again)).HeldAs, "release")
	p.ranks("top=1", "USA 2.8e+13")
}

func TestANewDateOrOrderAloneIsNoNewRelease(t *testing.T) {
	t.Parallel()
	p, again := holding(t), table(1, "2022", "2023")
	p.expect(201, "POST /v1/ingestions?year=2023", figure("USA", 28e12))
	for line, body := range map[string]string{
		"POST /v1/ingestions?as_of=2025-01":        again,
		"POST /v1/ingestions?as_of=2024-09":        again,
		"POST /v1/ingestions?as_of=2024-10":        table(1, "2023", "2022"),
		"PUT /v1/ingestions/release?as_of=2025-01": again, // as the client does, after the 409 below
	} {
		receipt := as[wire.Receipt](p.expect(200, line, body))
		p.equal([]any{receipt.ID, receipt.Unchanged}, "[release true]")
	}
	p.equal(as[wire.Problem](p.expect(409, "PUT /v1/ingestions/nightly?as_of=2025-01", again)).HeldAs, "release")
	p.expect(409, "PUT /v1/ingestions/release?as_of=2025-01&force=true", again)
	p.ranks("top=1", "USA 2.8e+13")

	p.expect(200, "POST /v1/ingestions?as_of=2025-01&force=true&dry_run=true", again)
	p.expect(201, "POST /v1/ingestions?as_of=2025-01&source=IMF", again) // another source
	p.expect(201, "POST /v1/ingestions?as_of=2025-02", table(1.01, "2022", "2023"))
	p.expect(201, "POST /v1/ingestions?as_of=2025-03", again) // the publisher takes its revision back
	for _, status := range []int{201, 200} {                  // a retry says the same
		twins := as[wire.Receipt](p.expect(status, "PUT /v1/ingestions/forced?as_of=2025-04&force=true", again)).Twins
		p.equal([]any{len(twins), slices.Contains(twins, "release")}, "[2 true]")
	}
}

func TestARetractedReleaseStaysOutUntilItIsForced(t *testing.T) {
	t.Parallel()
	p, again := holding(t), table(1, "2022", "2023")
	p.expect(200, "DELETE /v1/ingestions/release", "")
	for _, query := range []string{"as_of=2024-10", "as_of=2025-06", "as_of=2024-01&dry_run=true", ""} {
		refusal := as[wire.Problem](p.expect(422, "POST /v1/ingestions?"+query, again))
		p.equal([]any{refusal.Needs, refusal.RetractedAs, strings.Contains(refusal.Detail, `"release"`)}, "[[force] release true]")
	}
	p.expect(410, "PUT /v1/ingestions/release?as_of=2024-10", again)
	p.ranks("", "")

	p.expect(201, "PUT /v1/ingestions/forced?as_of=2024-10&force=true", again)
	p.equal(as[wire.Receipt](p.expect(200, "POST /v1/ingestions?as_of=2025-06", again)).ID, "forced")
	retried := as[wire.Retraction](p.expect(200, "DELETE /v1/ingestions/release", ""))
	p.equal([]any{retried.Twins, retried.Detail}, "[[] the ingestion is undone; but forced now stands in its place, with no difference in value]")
	p.expect(200, "DELETE /v1/ingestions/release/figures/USA/2023", "")
	p.ranks("top=1&year=2023", "USA 2.7e+13")
}

func TestARetractedUndatedTableStaysOutUnlessItWasOnlyCancelled(t *testing.T) {
	t.Parallel()
	p, undated := start(t), table(1, "2023")
	p.expect(201, "PUT /v1/ingestions/late", undated)
	p.expect(200, "DELETE /v1/ingestions/late?cancel=true", "")
	p.expect(201, "PUT /v1/ingestions/bad", undated)
	p.expect(200, "DELETE /v1/ingestions/bad", "")
	p.equal(as[wire.Problem](p.expect(422, "POST /v1/ingestions", undated)).RetractedAs, "bad")
	p.expect(201, "POST /v1/ingestions?force=true", undated)
}

func TestAnUndoTakesTheTwinsAlongAndSaysWhatStands(t *testing.T) {
	t.Parallel()
	p := holding(t)
	p.expect(201, "PUT /v1/ingestions/older?as_of=2023-10&source=UN", table(0.9, "2022"))
	p.expect(201, "PUT /v1/ingestions/twin?as_of=2024-11&force=true", table(1, "2023", "2022"))

	withdrawn := as[wire.Withdrawal](p.expect(200, "DELETE /v1/ingestions/twin/figures/USA/2022", ""))
	p.equal([]any{withdrawn.Twins, withdrawn.Stands.Ingestion, withdrawn.Stands.Value, withdrawn.Moves}, "[[release] older 2.43e+13 []]")
	withdrawn = as[wire.Withdrawal](p.expect(200, "DELETE /v1/ingestions/release/figures/CHN/2023", ""))
	p.equal([]any{withdrawn.Twins, withdrawn.Stands, withdrawn.Vacant}, "[[twin] <nil> 1]")

	retracted := as[wire.Retraction](p.expect(200, "DELETE /v1/ingestions/twin", ""))
	older := retracted.InPlace[0]
	p.equal([]any{retracted.Twins, len(retracted.InPlace), older.Ingestion, older.Figures, older.Same, retracted.Vacant}, "[[release] 1 older 12 0 12]")
	p.equal(retracted.Detail, "the ingestion is undone, and so is its copy under release; older now stands in its place")
	status := p.status()
	p.equal([]int{status.Retractions, status.Withdrawals}, "[2 4]")

	last := as[wire.Retraction](p.expect(200, "DELETE /v1/ingestions/older", ""))
	p.equal([]any{last.Detail, len(last.Moves)}, "[the ingestion is undone; nothing stands in its place 10]")
}

func TestAReleaseNamesEachCorrectionThatItReplaces(t *testing.T) {
	t.Parallel()
	p := holding(t)
	p.expect(201, "PUT /v1/ingestions/fix?year=2022", figure("TUV", 61e6))
	p.expect(201, "PUT /v1/ingestions/guess", figure("FRA", 3.1e12))
	p.expect(201, "PUT /v1/ingestions/untouched?year=2021", figure("MEX", 1.5e12))
	var named []string
	for _, c := range as[wire.Receipt](p.expect(201, "POST /v1/ingestions?as_of=2025-04", table(1.1, "2022", "2023"))).Corrections {
		named = append(named, c.Country+" "+c.Ingestion)
	}
	p.equal(slices.Sorted(slices.Values(named)), "[FRA guess TUV fix]")
	p.equal(as[wire.Receipt](p.expect(201, "POST /v1/ingestions?year=2021", figure("MEX", 1.6e12))).Corrections, "[]")
}

func TestNoWriteIgnoresAPrecondition(t *testing.T) {
	t.Parallel()
	p := holding(t)
	for line, body := range map[string]string{
		"POST /v1/ingestions": figure("USA", 28e12), "PUT /v1/ingestions/new": figure("USA", 28e12),
		"POST /v1/batch":                `{"body": ` + figure("USA", 28e12) + "}",
		"DELETE /v1/ingestions/release": "", "DELETE /v1/ingestions/release/figures/USA/2023": "",
	} {
		for header, value := range map[string]string{
			"If-Match": `"x"`, "If-None-Match": "*", "If-Unmodified-Since": "Mon, 01 Jan 2024 00:00:00 GMT", "Content-Range": "bytes 0-9/99",
		} {
			if detail := as[wire.Problem](p.expect(400, line, body, header, value)).Detail; !strings.Contains(detail, header) {
				t.Errorf("%s with %s: %s", line, header, detail)
			}
		}
	}
	status := p.status()
	p.equal([]int{status.Ingestions, status.Retractions, status.Withdrawals}, "[1 0 0]")
}
