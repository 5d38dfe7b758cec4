package bounds

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"gdprank/node/wire"
)

const (
	// SmallBody is the most that a connection may hold uncharged, and the piece in which a larger body is read.
	SmallBody = 16 << 10
	// bodyTime is allowed for any larger body. After it, each piece has stallTime to arrive.
	bodyTime = 2 * time.Minute
)

var errBodyTooLarge = wire.NewProblem(http.StatusRequestEntityTooLarge, "the body is over 32 MiB: send it gzipped, or in several parts")

// WithBody reads a request's body and calls use. Until that returns, a large body counts against the limit of bodies.
func (l *Limits) WithBody(w http.ResponseWriter, r *http.Request, use func(body []byte) error) error {
	switch {
	case r.ContentLength > wire.MaxBody:
		return errBodyTooLarge
	case r.ContentLength >= 0 && r.ContentLength <= SmallBody:
		body := make([]byte, r.ContentLength)
		if _, err := io.ReadFull(r.Body, body); err != nil {
			return bodyError(err)
		}
		return use(body)
	}
	u := upload{limits: l, request: r, control: http.NewResponseController(w), began: time.Now()}
	body, err := u.read()
	l.unfinished.Release(u.unfinished)
	defer l.Bodies.Release(u.charged)
	if err != nil {
		return err
	}
	return use(body)
}

// An upload is a body that is large or of unknown length, while it arrives.
type upload struct {
	limits  *Limits
	request *http.Request
	control *http.ResponseController
	began   time.Time

	arrived    int64
	ended      bool
	charged    int64 // what it holds of limits.Bodies
	unfinished int64 // what it holds of limits.unfinished
}

func (u *upload) read() ([]byte, error) {
	var pieces [][]byte
	for !u.ended {
		piece, err := u.next()
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece)
	}
	return bytes.Join(pieces, nil), nil
}

// next reads a piece, or as much of one as the body has left, and charges for it.
func (u *upload) next() (piece []byte, err error) {
	_ = u.control.SetReadDeadline(time.Now().Add(max(stallTime, bodyTime-time.Since(u.began))))
	buffer, filled := make([]byte, SmallBody), 0
	for filled < len(buffer) && err == nil { // io.ReadFull would not tell a body's end from a cut
		var n int
		n, err = u.request.Body.Read(buffer[filled:])
		filled += n
	}
	u.arrived += int64(filled)
	u.ended = err == io.EOF || u.arrived == u.request.ContentLength
	switch {
	case err != nil && err != io.EOF:
		return nil, bodyError(err)
	case u.arrived > wire.MaxBody:
		return nil, errBodyTooLarge
	}
	return buffer[:filled], u.charge(u.request.Context())
}

// charge pays for what has arrived. Uploads that will ask for more may together hold only so much that the largest
// body still fits beside them, or each could wait for room that the others hold. Past that, an upload pays at once
// for all that it may need, and never asks again.
func (u *upload) charge(ctx context.Context) error {
	owed := u.arrived - u.charged
	switch {
	case u.arrived <= SmallBody || owed <= 0:
		return nil
	case u.ended:
	case u.limits.unfinished.TryAcquire(owed):
		u.unfinished += owed
	case u.request.ContentLength >= 0:
		owed = u.request.ContentLength - u.charged
	default:
		owed = wire.MaxBody - u.charged
	}
	if err := u.limits.Bodies.Take(ctx, owed); err != nil {
		return err
	}
	u.charged += owed
	return nil
}

func bodyError(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return wire.NewProblem(http.StatusServiceUnavailable, "the body stopped arriving: send it again")
	}
	return wire.NewProblem(http.StatusBadRequest, "the body was cut short: %v", err)
}
