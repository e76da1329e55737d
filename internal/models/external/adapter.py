"""Answer Dossier's requests with a pickled model: python adapter.py MODEL."""

from __future__ import annotations

import json
import math
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

# Whatever the model prints goes to standard error, and not among the replies.
REPLIES = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
# A pickle names its script's functions without saving them, and must not find ours in their place.
sys.modules["__main__"] = ModuleType("__main__")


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


def unwrap(model: Any) -> Any:
    """Take off the wrappers that hand rows on unchanged: a search, or a pipeline of one step."""
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    working = [step for _, step in getattr(model, "steps", []) if step not in (None, "passthrough")]
    return unwrap(working[0]) if len(working) == 1 else model


class Design:
    """A statsmodels fit with no formula, which reads its columns by position, the constant among them."""

    def __init__(self, fit: Any) -> None:
        self.fit = fit
        names = [str(name) for name in fit.model.data.xnames]
        self.constants = [i for i, name in enumerate(names) if name in ("const", "Intercept")]
        self.n_features_in_ = len(names) - len(self.constants)
        if type(fit.model.data).__name__ != "ModelData":  # an array's names are made up
            self.feature_names_in_ = [name for i, name in enumerate(names) if i not in self.constants]

    def predict(self, rows: Any) -> Any:
        import numpy as np

        columns = np.asarray(rows, dtype=float)
        for i in self.constants:
            columns = np.insert(columns, i, 1, axis=1)
        return self.fit.predict(columns)


def feature_names(model: Any) -> list[str]:
    for name in ("feature_names_in_", "feature_names_"):
        names = getattr(model, name, None)
        names = [] if names is None else [str(n) for n in names]
        if names:
            return [] if names[0] == "0" else names
    return []


def encoders(model: Any, names: list[str]) -> Iterator[tuple[str, list[Any], bool]]:
    """Yield each column whose labels reach an encoder unchanged, its labels, and whether others are refused."""
    if hasattr(model, "categories_") and len(model.categories_) == len(names):
        for name, categories in zip(names, model.categories_):  # noqa: B905
            labels = [c.item() if hasattr(c, "item") else c for c in categories.tolist()]
            labels = [c for c in labels if c is not None and not (isinstance(c, float) and math.isnan(c))]
            if labels and all(isinstance(c, (str, int, float)) for c in labels):
                yield name, labels, getattr(model, "handle_unknown", "") == "error"
    for _, transformer, _ in getattr(model, "transformers_", []):
        yield from encoders(transformer, feature_names(transformer))
    if hasattr(model, "regressor_"):
        yield from encoders(model.regressor_, names)
    for _, step in getattr(model, "steps", []):
        yield from encoders(step, names)
        if type(step).__name__ != "SimpleImputer" or str(step.missing_values) != "nan":
            break


def pandas_categories(model: Any, names: list[str]) -> list[str]:
    """Find the columns that pass through to LightGBM or XGBoost as pandas categories, which those match by label."""
    *before, last = [step for _, step in getattr(model, "steps", [("", model)])]
    if not all(hasattr(step, "transformers_") for step in before):
        return []
    taken = []
    if library(last) == "lightgbm" and (booster := getattr(last, "booster_", last)).pandas_categorical:
        infos = booster.dump_model(num_iteration=1)["feature_infos"]
        taken = [name for name, info in infos.items() if info["values"]]
    elif library(last) == "xgboost" and hasattr(last, "get_booster"):
        booster = last.get_booster()
        if b'"enc":[{' in booster.save_raw("json"):  # before 3.1 it goes by codes, which we cannot know
            taken = [name for name, kind in zip(booster.feature_names, booster.feature_types) if kind == "c"]  # noqa: B905
    taken = [name.split("__")[-1].replace(" ", "_") for name in taken]
    return [name for name in names if name.replace(" ", "_") in taken]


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
    classes = getattr(model, "classes_", None)
    if classes is not None and len(classes) > 0:  # CatBoost's regressors have an empty list
        if hasattr(model, "decision_function"):
            return model.decision_function, "scores"
        raise TypeError(f"{type(model).__name__} gives labels, but no probabilities or scores")
    if type(model).__name__.endswith("Ranker"):
        return model.predict, "scores"
    if hasattr(model, "predict"):
        return model.predict, "values" if library(model) in ("sklearn", "xgboost", "lightgbm", "catboost") else ""
    raise TypeError(f"it holds a {type(model).__name__}, which has no predict method")


def unpack(column: str | list[Any], labels: bool) -> Any:
    """Return a column's values, with NaN for a gap. Whole numbers that are labels are integers."""
    import numpy as np

    if isinstance(column, list):
        return [np.nan if value is None else value for value in column]
    numbers = np.frombuffer(bytes.fromhex(column), "<f8") + 0.0
    return [int(x) if x.is_integer() else x for x in numbers.tolist()] if labels else numbers


def frame(request: dict[str, Any], named: bool, categorical: list[str], text: list[str]) -> Any:
    import numpy as np

    worded = [isinstance(column, list) and str in map(type, column) for column in request["columns"]]
    if not named and not any(worded):
        return np.array([unpack(column, False) for column in request["columns"]], dtype=float).T.copy()
    import pandas as pd

    columns = {}
    for i, name in enumerate(request["names"]):
        values = unpack(request["columns"][i], name in text or name in categorical)
        # Numbers stay floats, so that no value between two whole ones is cut.
        inferred = name in categorical or isinstance(values[0], bool)
        columns[name] = pd.Series(values, dtype=object if name in text or worded[i] else None if inferred else float)
    return pd.DataFrame(columns)


def answer(predictions: Any) -> dict[str, Any]:
    """Pack a number, or a list of them, for each row. Dossier explains what is wrong with anything else."""
    if predictions.dtype.kind != "f" or predictions.ndim not in (1, 2) or not predictions.size:
        return {"predictions": predictions.tolist()}
    outputs = predictions.astype("<f8").reshape(len(predictions), -1).T
    return {"packed": [output.tobytes().hex() for output in outputs]}


def reweighted(step: Any) -> bool:
    if library(step) == "catboost":
        return len(set(step.get_all_params().get("class_weights", []))) > 1
    return bool(
        getattr(step, "class_weight", None)
        or getattr(step, "is_unbalance", None)
        or getattr(step, "scale_pos_weight", None) not in (None, 1)
    )


def serve(path: str) -> Iterator[dict[str, Any]]:
    import numpy as np

    loaded = load(path)
    model = unwrap(loaded)
    if library(model) == "statsmodels" and hasattr(model, "model") and not getattr(model.model, "formula", None):
        model = Design(model)
    predict, output = choose_method(model)
    names = feature_names(model)
    # An unpickled CatBoost model counts no features, but still names them.
    width = int(getattr(model, "n_features_in_", 0)) or len(getattr(model, "feature_names_", None) or [])
    encoded, categories = list(encoders(model, names)), pandas_categories(model, names)
    categorical = categorical_names(model, names) + categories + [name for name, _, _ in encoded]
    text = [name for name, labels, _ in encoded if isinstance(labels[0], str)]
    classes = getattr(model, "classes_", None)
    yield {
        "summary": " of ".join(dict.fromkeys(type(step).__name__ for step in (loaded, list(steps(loaded))[-1]))),
        "output": output,
        "native": native_form(model),
        "features": names,
        "underscores": library(model) == "lightgbm",
        "width": width,
        "categorical": categorical,
        "levels": {name: labels for name, labels, _ in encoded},
        "text": text,
        "closed": [name for name, _, closed in encoded if closed],
        "classes": [] if classes is None else np.asarray(classes).tolist(),
        "reweighted": output == "probabilities" and any(reweighted(step) for step in steps(model)),
    }
    for line in sys.stdin.buffer:
        rows = frame(json.loads(line), bool(names) or not width, categorical, text)
        for name in categories:
            rows[name] = rows[name].astype("category")
        yield answer(np.asarray(predict(rows)))


try:
    for reply in serve(sys.argv[1]):
        print(json.dumps(reply), file=REPLIES, flush=True)
except Exception as error:
    print(json.dumps({"error": f"{type(error).__name__}: {error}"}), file=REPLIES, flush=True)
