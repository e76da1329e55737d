package external

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"dossier/internal/lazy"
	"dossier/internal/words"
)

// Limits bound each request.
type Limits struct {
	Batch   int
	Timeout time.Duration
}

// A Process is a program that answers each line on its input with one on its output. It starts when first asked.
type Process struct {
	Model
	name    string
	args    []string
	dir     string
	timeout time.Duration

	command  *exec.Cmd
	input    io.WriteCloser
	output   *bufio.Reader
	messages tail
	// failure is why the program can no longer be asked.
	failure error
}

// NewProcess returns the model for an argument list, to be run in a folder.
func NewProcess(args []string, dir string, limits Limits) *Process {
	p := &Process{name: args[0], args: args, dir: dir, timeout: limits.Timeout}
	p.backend, p.batch, p.encode, p.parse = p, limits.Batch, encodeSplit, parseReply
	return p
}

func (p *Process) start() (err error) {
	command := exec.Command(p.args[0], p.args[1:]...)
	command.Dir, command.Stderr, command.WaitDelay = p.dir, &p.messages, time.Second
	isolate(command)
	if p.input, err = command.StdinPipe(); err != nil {
		return err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	p.command, p.output = command, bufio.NewReader(output)
	return nil
}

func (p *Process) ask(ctx context.Context, request []byte) ([]byte, error) {
	reply, err := p.exchange(ctx, append(request, '\n'))
	if err != nil {
		return nil, err
	}
	if waiting, _ := p.output.Peek(p.output.Buffered()); replyStart().Match(waiting) && replyStart().Match(reply) {
		return nil, errSurplus
	}
	return reply, nil
}

var (
	// replyStart tells an answer from a message, such as a farewell.
	replyStart = lazy.Regexp(`(?m)^\s*(\{.*"predictions"|\{"packed":|\[\s*(\{|\[|-?[\d.e+-]+\s*[,\]]))`)
	errSurplus = errors.New("it gave more answers than it was asked for, so they cannot be matched to rows; it must write exactly one line for each that it reads")
)

// exchange sends a request, which may be empty, and waits for one line.
func (p *Process) exchange(ctx context.Context, request []byte) (reply []byte, err error) {
	if p.command == nil && p.failure == nil {
		p.failure = p.start()
	}
	if p.failure != nil {
		return nil, p.failure
	}
	// A program that stops reading shows in its reply, or in the lack of one.
	go func() { _, _ = p.input.Write(request) }()
	done := make(chan error, 1)
	var line []byte
	go func() {
		var err error
		line, err = p.output.ReadBytes('\n')
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil {
			return line, nil
		}
		p.failure = fmt.Errorf("it ended without an answer (%s)", p.stop(time.Second))
	case <-time.After(p.timeout):
		p.stop(0)
		p.failure = fmt.Errorf("it gave no answer within %s seconds; it must write one line for each that it reads, and flush it, or needs a longer model.timeout", words.Exact(p.timeout.Seconds()))
	case <-ctx.Done():
		p.stop(0)
		p.failure = ctx.Err()
	}
	return nil, p.failure
}

// stop closes the program's input, gives it some time to end, and then ends it and its children.
func (p *Process) stop(grace time.Duration) string {
	command := p.command
	p.command, p.failure = nil, errors.New("it has been stopped")
	_ = p.input.Close() // it may have closed its end already
	defer time.AfterFunc(grace, func() { kill(command.Process) }).Stop()
	_ = command.Wait() // its state says how it ended
	return command.ProcessState.String()
}

// Close ends the program, if it runs. An answer that is left over means that
// earlier ones may have been taken for the wrong rows, and is an error.
func (p *Process) Close() error {
	if p.command == nil {
		return nil
	}
	_ = p.input.Close() // it may have closed its end already
	rest := make(chan []byte, 1)
	go func() {
		text, _ := io.ReadAll(io.LimitReader(p.output, 1<<20)) // what came before a fault still counts
		rest <- text
	}()
	var text []byte
	select {
	case text = <-rest:
		p.stop(time.Second)
	case <-time.After(2 * time.Second):
		p.stop(0) // this closes the pipe, which ends the read
		text = <-rest
	}
	if replyStart().Match(text) {
		return p.explain(errSurplus)
	}
	return nil
}

func (p *Process) explain(err error) error {
	if last := p.messages.String(); last != "" {
		return fmt.Errorf("%s: %w\nIts last messages were:\n%s", p.name, err, last)
	}
	return fmt.Errorf("%s: %w", p.name, err)
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-1500):]
	return len(more), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
}
