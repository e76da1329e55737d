package modeling

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"dossier/document"
	"dossier/internal/dataset"
	"dossier/internal/files"
	"dossier/internal/models/catboost"
	"dossier/internal/models/external"
	"dossier/internal/models/lightgbm"
	"dossier/internal/models/onnx"
	"dossier/internal/models/saved"
	"dossier/internal/models/xgboost"
	"dossier/internal/work"
)

var readers = []struct {
	name       string
	recognises func([]byte) bool
	read       func([]byte) (*saved.Model, error)
}{
	{"XGBoost", xgboost.Recognises, xgboost.Read},
	{"LightGBM", lightgbm.Recognises, lightgbm.Read},
	{"CatBoost", catboost.Recognises, catboost.Read},
	{"ONNX", onnx.Recognises, onnx.Read},
}

func (s *Setup) openGiven() source {
	return &loaded{Setup: s, saved: &saved.Model{Kind: "go", Summary: "From a Go program", Opaque: s.Given}}
}

// openSaved returns nil after a fault.
func (s *Setup) openSaved(ctx context.Context, kind string) source {
	l, at := &loaded{Setup: s}, s.node.At(kind)
	limits := external.Limits{Batch: s.Batch, Timeout: time.Duration(s.Timeout * float64(time.Second))}
	var err error
	switch {
	case at.Faulty():
		return nil
	case kind == "path":
		err = l.openFile(ctx, limits)
	case !s.Scope.Trusted:
		err = errors.New("a spec may not run a program or contact a server unless you pass --trust")
	case kind == "url":
		err = l.openServer(limits)
	case len(s.Command) == 0 || len(s.Command) == 1 && strings.Contains(s.Command[0], " ") && !strings.ContainsAny(s.Command[0], `/\`):
		err = errors.New("command takes a list of arguments, as in [python, predict.py]")
	default:
		for _, arg := range s.Command { // a preview starts it again when its script changes
			s.Scope.Asked.Add(filepath.Join(s.Scope.Folder, arg))
		}
		l.process = external.NewProcess(s.Command, s.Scope.Folder, limits)
		l.saved, l.remote = &saved.Model{Kind: "command", Summary: "A program", Opaque: l.process}, &l.process.Model
	}
	if err != nil {
		l.close()
		at.Errorf("%v", err)
		return nil
	}
	return l
}

func (l *loaded) openServer(limits external.Limits) (err error) {
	token := strings.TrimSpace(os.Getenv(l.TokenEnv))
	if l.TokenEnv != "" && token == "" {
		return errors.New("the environment variable that token_env names is not set")
	}
	if l.server, err = external.NewServer(l.URL, token, limits); err == nil {
		l.saved, l.remote = &saved.Model{Kind: "url", Summary: "An MLflow server", Opaque: l.server}, &l.server.Model
	}
	return err
}

func (l *loaded) openFile(ctx context.Context, limits external.Limits) error {
	work.Step(ctx, "Reading the model", 0)
	size := files.ModelLimit
	if l.Scope.Trusted {
		size = files.NoLimit
	}
	in, err := dataset.Fetch(l.Scope, l.Path, l.node.At("path"), size)
	if err != nil {
		return err
	}
	var format, hash string
	work.All(func() { format, err = l.readFile(ctx, in, limits) }, func() { hash = in.SHA256() })
	if err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	l.Inputs = append(l.Inputs, document.File{Path: in.Name, SHA256: hash, ReadAs: format})
	return nil
}

// readNative returns no format for a file that is in none of the readers'.
func readNative(content []byte) (m *saved.Model, format string, err error) {
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	for _, r := range readers {
		if r.recognises(content) {
			if m, err = r.read(content); err == nil {
				err = m.Check()
			}
			if err != nil {
				err = fmt.Errorf("cannot use this %s model: %w", r.name, err)
			}
			return m, r.name + " model", err
		}
	}
	return nil, "", nil
}

func (l *loaded) readFile(ctx context.Context, in files.Input, limits external.Limits) (format string, err error) {
	if l.saved, format, err = readNative(in.Bytes); format != "" {
		return format, err
	}
	language := external.LanguageOf(in.Name, in.Bytes)
	switch {
	case language == "":
		return "", errors.New(unrecognised(in.Bytes))
	case !l.Scope.Trusted:
		return "", errors.New("loading a pickle, joblib or .rds file runs the code in it, so it needs --trust")
	}
	var inside []byte
	if l.saved, inside, l.process, err = external.Adapt(ctx, language, l.Interpreter, in.Path, l.Scope.Folder, limits); err != nil {
		return "", err
	}
	// Reading it is far faster than asking. What no reader supports, the interpreter still does.
	if native, _, fault := readNative(inside); native != nil && fault == nil {
		if native.Classes = l.saved.Classes; native.Cautions == nil {
			native.Cautions = l.saved.Cautions
		}
		l.saved = native
	} else {
		l.remote = &l.process.Model
	}
	return map[external.Language]string{external.Python: "Python pickle", external.R: "R object"}[language], nil
}

// unrecognised names the way out for the files that people are likely to have.
func unrecognised(content []byte) string {
	for prefix, message := range map[string]string{
		"CBM1":            `CatBoost's binary format is not supported; write it with save_model("model.json", format="json")`,
		"binf":            `XGBoost's old binary format is not supported; write it with save_model("model.json")`,
		"version https:":  "it is a Git LFS pointer, and not the model; fetch it with git lfs pull",
		"[":               `it looks like a dump, which is not enough to predict; write it with save_model`,
		`{"name": "tree"`: `it looks like a dump, which is not enough to predict; write it with save_model`,
	} {
		if bytes.HasPrefix(content, []byte(prefix)) {
			return message
		}
	}
	return "it is empty, damaged, or in none of the formats that Dossier reads: XGBoost's JSON and UBJSON, LightGBM's text, CatBoost's JSON, ONNX, joblib, pickle and R's .rds; any other model can answer through command"
}
