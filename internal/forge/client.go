package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

const (
	// mostWait bounds the sum of a job's pauses.
	mostWait = 4 * time.Minute
	// mostTries bounds the attempts at one call.
	mostTries = 5
	mostPages = 100
	// mostAnswer holds a page of 100 of the longest comments.
	mostAnswer = 128 << 20
)

var errNoToken = errors.New("there is no token")

// A client calls one host's API. No error from it holds the token.
type client struct {
	root, token string
	header      http.Header
	http        *http.Client
	sleep       func(context.Context, time.Duration) error
	waited      *time.Duration
}

func newClient(getenv func(string) string, rootName, tokenName string) (*client, error) {
	root := strings.TrimRight(getenv(rootName), "/")
	if address, err := url.Parse(root); err != nil || address.Host == "" {
		return nil, badSetup("%s is not the address of an API", rootName)
	}
	return &client{
		root: root, token: strings.TrimSpace(getenv(tokenName)), sleep: sleep, waited: new(time.Duration),
		header: http.Header{"User-Agent": {"dossier"}, "Content-Type": {"application/json"}},
		http:   &http.Client{Timeout: time.Minute, CheckRedirect: stayOnHost},
	}, nil
}

// stayOnHost refuses a redirect that would take the token elsewhere, or turn a write into a read that seems to succeed.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	switch first := earlier[0]; {
	case next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host:
		return errors.New("the answer redirects to another host, where the token is not sent")
	case next.Method != first.Method || len(earlier) > 5:
		return errors.New("the answer is a redirect that cannot be followed")
	}
	return nil
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

// A refusal is an answer that is neither a success nor a rate limit.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return r.text }

func hasStatus(err error, statuses ...int) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && slices.Contains(statuses, r.status)
}

// call sends a payload as JSON, and decodes the answer into result. Either may be nil.
func (c *client) call(ctx context.Context, method, path string, payload, result any) (http.Header, error) {
	if c.token == "" {
		return nil, errNoToken
	}
	var body []byte
	if payload != nil {
		body, _ = json.Marshal(payload) // our payloads hold only strings
	}
	for try := 0; ; try++ {
		status, header, answer, err := c.send(ctx, method, path, body)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err == nil && status/100 == 2 && result != nil {
			err = json.Unmarshal(answer, result)
		}
		if err != nil {
			return nil, errors.New(c.quote(fmt.Sprintf("%s %s: %v", method, path, err)))
		} else if status/100 == 2 {
			return header, nil
		}
		said := c.quote(fmt.Sprintf("%s %s: %d %s: %s", method, path, status, http.StatusText(status), message(answer)))
		pause, limited := throttled(status, header, answer, try)
		switch {
		case limited && (try+1 == mostTries || pause > mostWait-*c.waited):
			return nil, fmt.Errorf("the rate limit lasts %v more, which is too long to wait: %s", pause, said)
		case limited:
		case status >= 500 && method != http.MethodPost && try < 2: // a POST that failed may still have made a comment
			pause = time.Second << try
		default:
			return nil, refusal{status, said}
		}
		*c.waited += pause
		if err := c.sleep(ctx, pause); err != nil {
			return nil, err
		}
	}
}

func (c *client) send(ctx context.Context, method, path string, body []byte) (status int, header http.Header, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.root+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, nil, err
	}
	request.Header = c.header.Clone()
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, mostAnswer))
	return response.StatusCode, response.Header, answer, err
}

// throttled says how long a rate limit asks us to wait, by GitHub's rules. GitLab's headers lack the X.
func throttled(status int, header http.Header, answer []byte, try int) (pause time.Duration, limited bool) {
	if status != http.StatusForbidden && status != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(max(1, seconds)) * time.Second, true
	}
	limit := func(name string) string {
		return cmp.Or(header.Get("X-RateLimit-"+name), header.Get("RateLimit-"+name))
	}
	if reset, err := strconv.ParseInt(limit("Reset"), 10, 64); err == nil && limit("Remaining") == "0" {
		now, err := http.ParseTime(header.Get("Date")) // the runner's clock may be off
		if err != nil {
			now = time.Now()
		}
		return max(time.Second, time.Unix(reset, 0).Sub(now)), true
	}
	return time.Minute << try, status == http.StatusTooManyRequests || bytes.Contains(bytes.ToLower(answer), []byte("rate limit"))
}

func message(answer []byte) string {
	var parsed struct{ Message string }
	_ = json.Unmarshal(answer, &parsed) // a proxy's page is shown as it is
	return cmp.Or(parsed.Message, string(answer))
}

// quote makes a server's words fit for a log: one short line, without the token.
func (c *client) quote(text string) string {
	text = strings.NewReplacer(c.token, "***", url.QueryEscape(c.token), "***").Replace(text)
	return fmt.Sprintf("%.400s", strings.Join(strings.Fields(words.Printable(text)), " "))
}

var nextLink = lazy.Regexp(`<([^>]*)>\s*;\s*rel="next"`)

// list reads every page. It takes only the query from a link to the next, so no link can lead the token to another host.
func list[T any](ctx context.Context, c *client, path string, filter url.Values) (all []T, err error) {
	query := url.Values{"per_page": {"100"}}
	maps.Copy(query, filter)
	for range mostPages {
		var page []T
		header, err := c.call(ctx, http.MethodGet, path+"?"+query.Encode(), nil, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		link := nextLink().FindStringSubmatch(strings.Join(header.Values("Link"), ","))
		if link == nil {
			return all, nil
		}
		next, err := url.Parse(link[1])
		if err != nil {
			return nil, errors.New("the link to the next page is no address")
		}
		maps.Copy(query, next.Query())
	}
	return nil, fmt.Errorf("%s has over %d pages", path, mostPages)
}
