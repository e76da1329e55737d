package external

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"dossier/internal/lazy"
	"dossier/internal/words"
	"dossier/table"
)

// A Server is an MLflow scoring server.
type Server struct {
	Model
	address *url.URL
	token   string
	client  *http.Client
}

// attempts bounds the tries at one batch.
const attempts = 4

// NewServer returns the model at an address. It sends the token, if any, to that address alone.
func NewServer(address, token string, limits Limits) (*Server, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("url takes an address such as http://localhost:5000/invocations")
	case u.User != nil || u.RawQuery != "":
		return nil, errors.New("the report shows its spec, so url may hold no password and no query; put a token in the environment, and name its variable in token_env")
	case u.Path == "" || u.Path == "/":
		u.Path = "/invocations"
	}
	s := &Server{address: u, token: token, client: &http.Client{
		Timeout:       limits.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	s.backend, s.batch, s.encode, s.parse = s, limits.Batch, encodeInvocation, parseReply
	return s, nil
}

// ask tries again, after a growing pause, if the server is busy or the connection fails.
func (s *Server) ask(ctx context.Context, request []byte) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		reply, status, header, err := s.post(ctx, request)
		if fault, ok := errors.AsType[*url.Error](err); ok && fault.Timeout() {
			return nil, fmt.Errorf("it gave no answer within %s seconds; set a longer model.timeout or a smaller model.batch", words.Exact(s.client.Timeout.Seconds()))
		} else if ok {
			err = fault.Err
		}
		switch {
		case err == nil && status == http.StatusOK:
			return reply, nil
		case err == nil && (status == http.StatusUnauthorized || status == http.StatusForbidden):
			return nil, fmt.Errorf("it refused with status %d; name the variable that holds its token in model.token_env", status)
		case err == nil:
			if err = fmt.Errorf("it answered with status %d: %.600q", status, reply); status != http.StatusTooManyRequests && status < 500 {
				return nil, err
			}
		}
		if attempt == attempts {
			return nil, fmt.Errorf("after %d attempts, %w", attempts, err)
		}
		pause := 100 * time.Millisecond << attempt
		if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
			pause = min(time.Duration(seconds)*time.Second, 30*time.Second)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func encodeInvocation(rows *table.Table) []byte {
	return slices.Concat([]byte(`{"dataframe_split":`), encodeSplit(rows), []byte("}"))
}

func (s *Server) post(ctx context.Context, body []byte) (reply []byte, status int, header http.Header, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(response.Body, 1<<30))
	if s.token != "" && (response.StatusCode != http.StatusOK || len(s.token) >= 8) { // it may echo the request
		reply = bytes.ReplaceAll(reply, []byte(s.token), []byte("[token]"))
	}
	return reply, response.StatusCode, response.Header, err
}

func (s *Server) explain(err error) error {
	return fmt.Errorf("the server at %s: %w", s.address.Host, err)
}

var integerColumn = lazy.Regexp(`(?i)Failed to convert column (.*?) to type '(?:DataType\.)?u?(?:int|long)`)

// Integers finds the columns that the model's signature declares as integers.
// MLflow cuts the fraction off a number for those without a word, but it
// refuses a gap in one and names it. So this sends a row of the last prediction again, with gaps.
func (s *Server) Integers(ctx context.Context) (names []string) {
	rows, row := s.last, s.last.Take([]int{0})
	for {
		probe := row
		for _, c := range row.Columns {
			if c.Kind == table.Number && !slices.Contains(names, c.Name) && rows.Column(c.Name).Gaps() == 0 {
				probe = probe.With(c.Like([]float64{math.NaN()}))
			}
		}
		if probe == row {
			return names
		}
		reply, _, _, _ := s.post(ctx, encodeInvocation(probe)) // any other outcome means that there are no more
		var refusal struct{ Message string }
		_ = json.Unmarshal(reply, &refusal)
		match := integerColumn().FindStringSubmatch(refusal.Message)
		if match == nil || row.Column(match[1]) == nil || slices.Contains(names, match[1]) {
			return names
		}
		names = append(names, match[1])
	}
}
