"""Answer Dossier's requests with a pickled model: python adapter.py MODEL."""

from __future__ import annotations

import json
import math
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from typing import Any

# Whatever the model prints goes to standard error, and not among the replies.
REPLIES = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


def load(path: str) -> Any:
    try:
        import joblib
    except ImportError:
        with open(path, "rb") as file:
            return pickle.load(file)
    return joblib.load(path)


def library(model: Any) -> str:
    return type(model).__module__.split(".")[0]


def steps(model: Any) -> Iterator[Any]:
    """Yield a model and all that it wraps, in the order in which rows pass through."""
    yield model
    inner = [step for _, step in getattr(model, "steps", [])]
    inner += [getattr(model, name) for name in ("best_estimator_", "regressor_") if hasattr(model, name)]
    for step in inner:
        yield from steps(step)


def feature_names(model: Any) -> list[str]:
    for name in ("feature_names_in_", "feature_names_"):
        names = getattr(model, name, None)
        names = [] if names is None else [str(n) for n in names]
        if names:
            return [] if names[0] == "0" else names
    return []


def categorical_names(model: Any, names: list[str]) -> list[str]:
    """Find the columns that go to an encoder, since numbers between their values mean nothing."""
    found = []
    for step in steps(model):
        for _, transformer, columns in getattr(step, "transformers_", []):
            if any(hasattr(inner, "categories_") for inner in steps(transformer)) and not isinstance(columns, slice):
                found += [c if isinstance(c, str) else names[c] for c in columns if type(c) in (str, int) and names]
        if hasattr(step, "categories_"):
            found += feature_names(step)
    if library(model) == "catboost":
        found += [names[i] for i in model.get_cat_feature_indices() if names]
    native = getattr(list(steps(model))[-1], "is_categorical_", None)
    if native is not None and len(native) == len(names):
        found += [name for name, categorical in zip(names, native) if categorical]  # noqa: B905
    return found


def native_form(model: Any) -> str:
    """Return the file that XGBoost or LightGBM would save, which Dossier reads itself."""
    if library(model) == "lightgbm":
        return getattr(model, "booster_", model).model_to_string()
    missing = getattr(model, "missing", None)
    if library(model) == "xgboost" and (missing is None or math.isnan(missing)):
        return (model.get_booster() if hasattr(model, "get_booster") else model).save_raw("json").decode()
    return ""


def choose_method(model: Any) -> tuple[Callable[[Any], Any], str]:
    if hasattr(model, "predict_proba"):
        return model.predict_proba, "probabilities"
    if hasattr(model, "classes_") and hasattr(model, "decision_function"):
        return model.decision_function, "scores"
    if hasattr(model, "classes_"):
        raise TypeError(f"{type(model).__name__} gives labels, but no probabilities or scores")
    if hasattr(model, "predict"):
        return model.predict, "values" if library(model) in ("sklearn", "xgboost", "lightgbm", "catboost") else ""
    raise TypeError(f"it holds a {type(model).__name__}, which has no predict method")


def frame(request: dict[str, Any], named: bool, categorical: list[str]) -> Any:
    import numpy as np

    if not named and not any(isinstance(v, str) for row in request["data"] for v in row):
        return np.array(request["data"], dtype=float)
    import pandas as pd

    columns = {}
    for i, name in enumerate(request["columns"]):
        values = [np.nan if row[i] is None else row[i] for row in request["data"]]
        text = any(isinstance(v, str) for v in values)
        # Numbers stay floats, so that no value between two whole ones is cut.
        kind = object if text else None if name in categorical or isinstance(values[0], bool) else float
        columns[name] = pd.Series(values, dtype=kind)
    return pd.DataFrame(columns)


def reweighted(model: Any) -> bool:
    return any(
        getattr(step, "class_weight", None) or getattr(step, "scale_pos_weight", None) not in (None, 1)
        for step in steps(model)
    )


def serve(path: str) -> Iterator[dict[str, Any]]:
    import numpy as np

    model = load(path)
    predict, output = choose_method(model)
    names = feature_names(model)
    categorical = categorical_names(model, names)
    yield {
        "summary": " of ".join(dict.fromkeys(type(step).__name__ for step in (model, list(steps(model))[-1]))),
        "output": output,
        "native": native_form(model),
        "features": names,
        "underscores": library(model) == "lightgbm",
        "width": int(getattr(model, "n_features_in_", 0)),
        "categorical": categorical,
        "classes": np.asarray(getattr(model, "classes_", [])).tolist(),
        "reweighted": output == "probabilities" and reweighted(model),
    }
    named = bool(names) or not hasattr(model, "n_features_in_")
    for line in sys.stdin.buffer:
        yield {"predictions": np.asarray(predict(frame(json.loads(line), named, categorical))).tolist()}


try:
    for reply in serve(sys.argv[1]):
        print(json.dumps(reply), file=REPLIES, flush=True)
except Exception as error:
    print(json.dumps({"error": f"{type(error).__name__}: {error}"}), file=REPLIES, flush=True)
