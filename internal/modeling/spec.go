// Package modeling turns a spec's model section into a model of the data:
// one that Dossier trains, one that it loads or calls, or a column of predictions.
package modeling

import (
	"dossier/internal/models/gbm"
	"dossier/internal/models/linear"
)

// Spec is the model section. It has exactly one of the first six keys.
type Spec struct {
	GBM     *gbm.Spec    `spec:"gbm" foreign:"xgboost lightgbm" help:"gradient-boosted trees to train, as in gbm: {trees: 200}; a list of values is a tuning grid"`
	Linear  *linear.Spec `spec:"linear" foreign:"lm glm logistic ols" help:"a linear or logistic regression to train, as in linear: {}"`
	Path    string       `spec:"path" foreign:"file" help:"a saved model: XGBoost, LightGBM, CatBoost or ONNX, or with --trust joblib, pickle or .rds"`
	Command []string     `spec:"command,repeats" help:"a program that predicts, as a list of arguments; needs --trust"`
	URL     string       `spec:"url" foreign:"endpoint" help:"an MLflow scoring server; needs --trust"`
	Column  Columns      `spec:"column" foreign:"prediction predictions" help:"the column of predictions, or a map of class to column"`

	CV        *CV      `spec:"cv" foreign:"cross_validation trControl" help:"cross-validation, which chooses among a grid and makes a single trees an upper limit"`
	Classes   []string `spec:"classes" foreign:"labels class_names" help:"the labels, in the order of the model's outputs"`
	Threshold float64  `spec:"threshold" default:"0.5" range:"(0, 1)" foreign:"cutoff" help:"the probability from which a row is predicted positive"`
	Transform string   `spec:"transform" enum:"log log1p" help:"log or log1p, if the model works on that scale of the target"`
	OneHot    []string `spec:"one_hot" foreign:"dummies onehot" help:"columns that the model takes as COLUMN_LEVEL indicators"`
	Expect    Columns  `spec:"expect" help:"a column of your own predictions, which Dossier's must match; or a map of class to column"`

	Interpreter string  `spec:"interpreter" foreign:"python rscript" help:"the python or Rscript that loads a pickle or .rds file; by default the one on the PATH"`
	TokenEnv    string  `spec:"token_env" foreign:"token api_key" help:"the environment variable with the server's bearer token"`
	Batch       int     `spec:"batch" default:"5000" range:"[1, 1000000]" foreign:"batch_size" help:"the most rows in one request to a program or server"`
	Timeout     float64 `spec:"timeout" default:"60" range:"(0, 86400]" help:"the seconds to wait for one answer from a program or server"`
}

// CV says how a trained model is cross-validated.
type CV struct {
	Folds   int    `spec:"folds,bare" default:"5" range:"[2, 1000]" foreign:"k n_splits nfold number" help:"the number of folds"`
	Repeats int    `spec:"repeats" default:"1" range:"[1, 100]" foreign:"n_repeats" help:"how often the folds are drawn anew"`
	Metric  string `spec:"metric" foreign:"scoring" help:"the score that picks the winner; by default rmse or log_loss"`
}

// Columns names one column, or one for each class.
type Columns struct {
	Name    string            `spec:",bare"`
	ByClass map[string]string `spec:",bare"`
}

func (c Columns) given() bool { return c.Name != "" || c.ByClass != nil }
