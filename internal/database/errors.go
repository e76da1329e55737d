package database

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"

	"dossier/internal/lazy"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/trinodb/trino-go-client/trino"
)

var (
	errChanged = errors.New("the query's rows changed while the report was built; make it give fixed rows, as with a cut-off date and no random() or bare LIMIT, and build again")

	// place is in our own SQL, and would mislead.
	place   = lazy.Regexp(`^line \d+:\d+: `)
	address = lazy.Regexp(`\w+://[^\s"]+|\b\d+(\.\d+){3}(:\d+)?|"[\da-f]*:[\da-f]*:[\da-f:]+"`)
)

// explain keeps the cause of an error, and drops the wrappings in which drivers name the server.
func (db *DB) explain(err error) error {
	cause := ""
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fmt.Errorf("%s says: %s", db.Name, db.hide(strings.TrimSuffix(e.Message+". "+e.Hint, ". ")))
	} else if e, ok := errors.AsType[*trino.ErrTrino](err); ok {
		return fmt.Errorf("%s says: %s", db.Name, db.hide(place().ReplaceAllString(e.Message, "")))
	} else if _, ok := errors.AsType[*net.DNSError](err); ok {
		cause = "its host name was not found"
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		cause = "its certificate is not trusted, or is for another host"
	} else if e, ok := errors.AsType[*os.SyscallError](err); ok {
		cause = e.Err.Error()
	} else if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		cause = "it did not answer in time"
	} else if e, ok := errors.AsType[*url.Error](err); ok {
		cause = e.Err.Error()
	} else if e, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		cause = e.Unwrap().Error()
	} else {
		return errors.New(db.hide(err.Error()))
	}
	return fmt.Errorf("cannot reach %s: %s", db.Name, db.hide(cause))
}

func (db *DB) hide(text string) string {
	text = address().ReplaceAllString(text, "(hidden)")
	for _, secret := range db.secrets {
		if secret = strings.ToValidUTF8(secret, ""); secret != "" {
			text = regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(secret)+`(:\d+)?($|\W)`).ReplaceAllString(text, "$1(hidden)$3")
		}
	}
	return text
}
