// Package preview shows one page on loopback, and tells the browser when it changes.
package preview

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	"dossier/internal/lazy"
)

var (
	//go:embed live.js
	script string
	//go:embed waiting.html
	waiting []byte
)

// A Server is an [http.Handler] for the latest page and the news about it. It serves nothing else.
type Server struct {
	mu   sync.Mutex
	page []byte
	news news
	// changed is closed, and replaced, when there is news.
	changed chan struct{}
}

// news is what the browser hears. Version differs for each page, also between runs.
type news struct {
	Version string `json:"version"`
	Error   string `json:"error"`
	Step    string `json:"step"`
}

// New returns a server whose first page is still being built.
func New() *Server {
	return &Server{page: waiting, news: news{Version: rand.Text()}, changed: make(chan struct{})}
}

// Show replaces the page.
func (s *Server) Show(page []byte) {
	s.update(func(n *news) {
		if n.Error, n.Step = "", ""; !bytes.Equal(page, s.page) {
			s.page, n.Version = page, rand.Text()
		}
	})
}

// Fail shows an error over the last good page.
func (s *Server) Fail(message string) { s.update(func(n *news) { n.Error, n.Step = message, "" }) }

// Working names the step that a build is at.
func (s *Server) Working(step string) { s.update(func(n *news) { n.Step = step }) }

func (s *Server) update(change func(*news)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.news
	if change(&s.news); s.news != before {
		close(s.changed)
		s.changed = make(chan struct{})
	}
}

func (s *Server) latest() (page []byte, n news, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.page, s.news, s.changed
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	switch {
	case !isLoopback(r.Host):
		// Otherwise any site could read the report, by pointing its own name at this machine.
		http.Error(w, "The preview answers only to localhost.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		http.Error(w, "The preview can only be read.", http.StatusMethodNotAllowed)
	case r.URL.Path == "/":
		s.servePage(w)
	case r.URL.Path == "/news":
		s.serveNews(w, r)
	default:
		http.NotFound(w, r)
	}
}

// isLoopback takes any port, since a tunnel may have its own.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1", "[::1]"}, strings.ToLower(host))
}

var (
	policyTag    = lazy.Regexp(`<meta http-equiv="Content-Security-Policy" content="([^"]*)">`)
	scriptSource = lazy.Regexp(`script-src(?: 'none')?([^;]*);?`)
)

// servePage adds our script, and moves the page's policy to a header that also allows that script and its news.
func (s *Server) servePage(w http.ResponseWriter) {
	page, n, _ := s.latest()
	policy := "frame-ancestors 'none'"
	if tag := policyTag().FindSubmatch(page); tag != nil {
		own, hash := html.UnescapeString(string(tag[1])), sha256.Sum256([]byte(script))
		allowed := " 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
		if match := scriptSource().FindStringSubmatch(own); match != nil {
			own, allowed = strings.Replace(own, match[0], "", 1), allowed+match[1]
		}
		page, policy = bytes.Replace(page, tag[0], nil, 1), "script-src"+allowed+"; connect-src 'self'; "+policy+"; "+own
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	fmt.Fprintf(w, "%s<script data-version=%q>%s</script>", page, n.Version, script)
}

// serveNews sends server-sent events until the browser leaves.
func (s *Server) serveNews(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for r.Method == http.MethodGet {
		_, n, changed := s.latest()
		encoded, _ := json.Marshal(n) // strings always encode
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", encoded)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}
