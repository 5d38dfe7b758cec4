package fetch

import (
	"compress/gzip"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// standIn gives each request the next of its replies, and the last for ever.
func standIn(t *testing.T, replies ...http.HandlerFunc) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		replies[min(int(requests.Add(1)), len(replies))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func newClient() *Client {
	return &Client{IMFKey: "secret-key", Timeout: time.Minute, Pause: time.Microsecond, Progress: io.Discard}
}

func TestASeriesArrivesWholeOrNotAtAll(t *testing.T) {
	page := func(number int, date, rows string) string {
		return fmt.Sprintf(`[{"page":%d,"pages":2,"total":4,"sourceid":null,"lastupdated":%q},[%s]]`, number, date, rows)
	}
	ok := func(body string) http.HandlerFunc { return reply(200, body) }
	message := func(id string) http.HandlerFunc {
		return ok(`[{"message":[{"id":"` + id + `","key":"Bad","value":"Its words"}]}]`)
	}
	one, two := page(1, "July", "{},{}"), page(2, "July", "{},{}")
	old, short := ok(page(1, "June", "{},{}")), ok(page(2, "July", "{}"))
	zipped := func(text string, times int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			for i, err := 0, error(nil); i < times && err == nil; i++ {
				_, err = io.WriteString(packer, text)
			}
			_ = packer.Close()
		}
	}
	type replies = []http.HandlerFunc
	for _, c := range []struct {
		name, publisher string
		replies         replies
		requests        int32
		want            string // the body, or the error
	}{
		{"pages", "worldbank", replies{ok(one), ok(two)}, 2, one + two},
		{"a new release between pages", "worldbank", replies{old, ok(two), ok(one), ok(two)}, 4, one + two},
		{"a short page", "worldbank", replies{ok(one), short, ok(one), short, ok(one), short, ok(one), short}, 8, "3 rows came, and not the 4 announced"},
		{"paging ignored", "worldbank", replies{ok(one)}, 8, "page 1 came in place of page 2"},
		{"an error with 200", "worldbank", replies{ok(one), message("120")}, 2, "the World Bank says: Bad: Its words"},
		{"the server's faults", "worldbank", replies{message("105"), message("199"), ok(one), ok(two)}, 4, one + two},
		{"no match", "worldbank", replies{ok(`[{"page":0,"pages":0,"total":0,"lastupdated":null},null]`)}, 1, errNoFigures.Error()},
		{"half a page", "worldbank", replies{ok(one[:9])}, 4, `the reply is cut off, or is not the API's: [{"page":`},
		{"an HTML 400", "worldbank", replies{reply(400, "<p>No\n way")}, 1, "the answer was 400 Bad Request: <p>No way"},
		{"204", "imf", replies{reply(204, "")}, 1, errNoFigures.Error()},
		{"401", "imf", replies{reply(401, "not secret-key")}, 1,
			"the answer was 401 Unauthorized: not …\ntry later, or put a valid key of the IMF's API in GDPRANK_IMF_KEY"},
		{"busy", "imf", replies{reply(503, "busy")}, 4, "the answer was 503 Service Unavailable: busy"},
		{"a long Retry-After", "imf", replies{reply(429, "", "Retry-After", "3600")}, 1, "it asks to be left alone for 1h0m0s"},
		{"cut off", "imf", replies{reply(200, "a,b\n", "Content-Length", "99")}, 4, "the reply broke off: unexpected EOF"},
		{"gzip", "imf", replies{zipped("a,b\n", 1)}, 1, "a,b\n"},
		{"endless", "imf", replies{zipped(strings.Repeat("0", 1<<20), 1000)}, 1, errTooLarge.Error()},
		{"oversized", "imf", replies{reply(200, "", "Content-Length", "99999999999")}, 1, errTooLarge.Error()},
		{"a circle", "imf", replies{reply(302, "", "Location", "/")}, 11, "it redirects over 10 times"},
	} {
		t.Run(c.name, func(t *testing.T) {
			url, requests := standIn(t, c.replies...)
			p := Publishers[c.publisher]
			body, err := newClient().Download(t.Context(), p, p.Address(url, "CODE"))
			got := string(body)
			if err != nil {
				got += err.Error()
			}
			if got != c.want || requests.Load() != c.requests {
				t.Errorf("got %q after %d requests, want %q after %d", got, requests.Load(), c.want, c.requests)
			}
		})
	}
}

func TestRetryAfterIsHeeded(t *testing.T) {
	url, _ := standIn(t, reply(429, "", "Retry-After", "1"), reply(200, "a,b"))
	c, waited := newClient(), time.Duration(0)
	c.OnRetry = func(_ error, wait time.Duration) { waited += wait }
	if _, err := c.Download(t.Context(), Publishers["imf"], url); err != nil || waited != time.Second {
		t.Errorf("waited %s: %v", waited, err)
	}
	if wait := retryAfter(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)); wait.Round(time.Minute) != time.Hour {
		t.Errorf("a date an hour away gives %s", wait)
	}
}

func TestASlowReplyIsGivenUp(t *testing.T) {
	silent := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	stalled := func(w http.ResponseWriter, r *http.Request) { w.(http.Flusher).Flush(); silent(w, r) }
	for _, slow := range []http.HandlerFunc{silent, stalled} {
		url, _ := standIn(t, slow)
		c := newClient()
		c.Timeout = 20 * time.Millisecond
		if _, err := c.Download(t.Context(), Publishers["imf"], url); !strings.Contains(fmt.Sprint(err), "not complete after 20ms") {
			t.Error(err)
		}
	}
}

func TestCredentialsReachOnlyTheHostThatWasNamed(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, r.Header.Get(imfKeyHeader), r.Header.Get("Authorization"), r.Referer())
	}
	other, _ := standIn(t, echo)
	for to, want := range map[string]string{"/here": "secret-keyBasic dTpw", other: ""} {
		url, _ := standIn(t, reply(302, "", "Location", to), echo)
		body, err := newClient().Download(t.Context(), Publishers["imf"], strings.Replace(url, "//", "//u:p@", 1)+"?key=1")
		if err != nil || string(body) != want {
			t.Errorf("%s was sent %q: %v", to, body, err)
		}
	}
}

func TestHTTPSIsNotGivenUp(t *testing.T) {
	server := httptest.NewUnstartedServer(reply(200, "a,b"))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	c := newClient()
	c.OnRetry = func(cause error, _ time.Duration) { t.Error("retried after", cause) }
	if _, err := c.Download(t.Context(), Publishers["imf"], server.URL); !strings.Contains(fmt.Sprint(err), "certificate") {
		t.Error(err)
	} else if errors.As(err, new(*tls.CertificateVerificationError)) {
		t.Error("the command would advise --ca-file, which is for the nodes alone")
	}
	secure, plain := httptest.NewRequest("GET", "https://localhost", nil), httptest.NewRequest("GET", "http://localhost", nil)
	if checkRedirect(plain, []*http.Request{secure}) == nil || checkRedirect(secure, []*http.Request{plain}) != nil {
		t.Error("a redirect may go to HTTPS, and not from it")
	}
}
