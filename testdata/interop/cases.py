"""Train models with other libraries, and write each with that library's own answers: python cases.py FOLDER."""

import importlib.util
import json
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import catboost as cb
import joblib
import lightgbm as lgb
import mlflow
import numpy as np
import onnxruntime
import pandas as pd
import xgboost as xgb
from skl2onnx import to_onnx
from sklearn import ensemble, linear_model, svm, tree
from sklearn import preprocessing as pre
from sklearn.compose import make_column_transformer as columnwise
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline as chain

warnings.simplefilter("ignore")
OUT = Path(sys.argv[1])
Predict = Callable[[pd.DataFrame], Any]

np.random.seed(7)  # scikit-learn draws from this one
RANDOM, ROWS = np.random.default_rng(7), 400
TOWNS = ["Évry", "a", "Leeds & York", "x" * 12, "y" * 25, "z" * 50, "long " * 30 + "name"]
DATA = pd.DataFrame(
    {
        "x one": RANDOM.normal(size=ROWS).round(2),
        "count": RANDOM.integers(0, 6, ROWS),
        "gappy": np.where(RANDOM.random(ROWS) < 0.2, np.nan, RANDOM.normal(size=ROWS).round(1)),
        "town": RANDOM.choice(TOWNS, ROWS),
        "code": RANDOM.choice([3, 10, 45], ROWS),
        "flag": RANDOM.random(ROWS) < 0.4,
    }
)
SIGNAL = (
    DATA["x one"]
    + np.cos(DATA["count"])
    + DATA.gappy.fillna(1)
    + DATA.town.map(TOWNS.index) % 3
    + (DATA.code == 10)
    + DATA.flag
    + RANDOM.normal(size=ROWS)
)
Y = {
    "value": np.exp(SIGNAL / 3).round(3),
    "share": (1 / (1 + np.exp(2 - SIGNAL))).round(3),
    "two": (SIGNAL > 2).astype(int),
    "three": pd.Series(np.digitize(SIGNAL, [1, 3])),
    "word": pd.Series(np.where(SIGNAL > 2, "buy", "leave")),
    "words": pd.Series(np.array(["low", "mid", "high"])[np.digitize(SIGNAL, [1, 3])]),
}
NUMERIC, COMPLETE = ["x one", "count", "gappy", "flag"], ["x one", "count", "code"]
GRIDS: dict[str, list[Any]] = {"count": [0, 0.5, 1.5, 2, 4.25], "town": TOWNS[:3]}


def case(name: str, target: str, predict: Predict, save: Callable[[Path], Any], **more: Any) -> None:
    """Write a case. More has keys for the spec's data and model, the columns, and what it must say."""
    folder = OUT / name.replace(":", "-")
    folder.mkdir(parents=True)
    save(folder / more.get("file", "model"))
    more.get("table", DATA).assign(y=Y[target]).iloc[:, ::-1].to_csv(folder / "data.csv", index=False)
    grids = {f: grid for f, grid in more.get("grids", GRIDS).items() if f in more.get("columns", DATA)}
    spec = {
        "data": {"path": "data.csv", "target": "y", **more.get("data", {})},
        "model": more.get("source", {"path": more.get("file", "model")}) | more.get("model", {}),
        "analyses": ["predictions", {"pdp": {"features": list(grids), "grid": grids}}],
    }
    (folder / "report.yaml").write_text(json.dumps(spec))
    expected = {"refused": more["refused"]} if "refused" in more else answers(predict, sorted(set(Y[target])), grids)
    (folder / "expected.json").write_text(json.dumps(expected | {"says": more.get("says", "")}))


def answers(predict: Predict, classes: list[Any], grids: dict[str, list[Any]]) -> dict[str, Any]:
    def outputs(rows: pd.DataFrame) -> list[tuple[dict[str, str], np.ndarray]]:
        p = np.asarray(predict(rows), dtype=float).reshape(len(rows), -1)
        return [({}, p[:, -1])] if p.shape[1] < 3 else [({"class": str(c)}, p[:, k]) for k, c in enumerate(classes)]

    values = [{"row": i + 1, **key, "prediction": x} for key, p in outputs(DATA) for i, x in enumerate(p)]
    curves = [
        {"feature": feature, "value": value, **key, "mean": p.mean()}
        for feature, grid in grids.items()
        for value in grid
        for key, p in outputs(DATA.assign(**{feature: value}))
    ]
    tables = {
        "predictions.values": {"value": "prediction", "rows": values},
        "pdp.curves": {"value": "mean", "rows": curves},
    }
    return {"tolerance": 1e-5, "tables": tables}


def categories(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype({"town": pd.CategoricalDtype(TOWNS), "code": pd.CategoricalDtype([45, 3, 10])})


def xgboost_cases() -> None:
    def matrix(rows: pd.DataFrame, **more: Any) -> xgb.DMatrix:
        return xgb.DMatrix(categories(rows), enable_categorical=True, **more)

    def run(name: str, target: str, params: dict[str, Any], **more: Any) -> None:
        train = matrix(DATA, label=Y[target], label_lower_bound=Y[target], label_upper_bound=Y[target])
        model = xgb.train({"max_depth": 4, "max_cat_to_onehot": 4, **params}, train, 8)
        for file in ("model.json", "model.ubj"):
            case(
                f"xgboost-{name}-{file[6:]}",
                target,
                lambda d: model.predict(matrix(d)),
                model.save_model,
                file=file,
                **more,
            )

    objectives = {
        "value": "reg:squarederror reg:squaredlogerror reg:pseudohubererror reg:absoluteerror count:poisson reg:gamma "
        "reg:tweedie survival:cox survival:aft",
        "share": "reg:logistic",
        "two": "binary:logistic binary:logitraw binary:hinge rank:pairwise rank:ndcg rank:map",
    }
    for target, names in objectives.items():
        for name in names.split():
            run(name, target, {"objective": name})
    three = {"objective": "multi:softprob", "num_class": 3}
    run("quantile", "value", {"objective": "reg:quantileerror", "quantile_alpha": 0.8})
    run("expectile", "value", {"objective": "reg:expectileerror", "expectile_alpha": 0.8})
    run("quantiles", "value", {"objective": "reg:quantileerror", "quantile_alpha": [0.1, 0.9]}, refused="2 targets")
    run("softprob", "three", three)
    run("softprob-two", "two", three | {"num_class": 2})
    run("vector-leaves", "three", three | {"multi_strategy": "multi_output_tree"})
    run("dart", "three", three | {"booster": "dart", "rate_drop": 0.4})
    run("forest", "three", three | {"num_parallel_tree": 3, "subsample": 0.6})
    run("pruned", "value", {"gamma": 5})

    stopped = xgb.XGBClassifier(early_stopping_rounds=3, num_parallel_tree=2, objective="multi:softmax")
    stopped.fit(
        DATA[NUMERIC][:200], Y["three"][:200], eval_set=[(DATA[NUMERIC][200:], Y["three"][200:])], verbose=False
    )
    case(
        "xgboost-stopped",
        "three",
        lambda d: stopped.predict_proba(d[NUMERIC]),
        stopped.save_model,
        file="m.json",
        columns=NUMERIC,
    )

    def array(rows: pd.DataFrame) -> np.ndarray:
        return rows[NUMERIC].to_numpy(float)

    bare = xgb.XGBClassifier(n_estimators=5).fit(array(DATA), Y["two"])
    keys = {"data": {"features": NUMERIC, "positive": 0}, "file": "m.json", "columns": NUMERIC}
    case("xgboost-unnamed-flipped", "two", lambda d: bare.predict_proba(array(d))[:, 0], bare.save_model, **keys)
    case("xgboost-unnamed", "two", len, bare.save_model, file="m.json", refused="data.features must list them")
    linear = xgb.XGBRegressor(booster="gblinear").fit(array(DATA), Y["value"])
    case("xgboost-linear", "value", len, linear.save_model, file="m.json", refused='"gblinear" is not supported')


def lightgbm_cases() -> None:
    def run(name: str, target: str, params: dict[str, Any], prepare: Predict = categories, **more: Any) -> None:
        group = [ROWS] if "rank" in name else None
        train = lgb.Dataset(prepare(DATA), Y[target], group=group, categorical_feature=more.pop("codes", "auto"))
        model = lgb.train(
            {"verbose": -1, "min_data_per_group": 5, "min_data_in_leaf": 5, "num_leaves": 9, **params}, train, 8
        )
        case(f"lightgbm-{name}", target, lambda d: model.predict(prepare(d)), model.save_model, **more)

    objectives = {
        "value": "regression regression_l1 huber fair quantile mape poisson gamma tweedie",
        "share": "cross_entropy cross_entropy_lambda",
        "two": "binary lambdarank rank_xendcg",
    }
    for target, names in objectives.items():
        for name in names.split():
            run(name, target, {"objective": name})
    run("sqrt", "value", {"reg_sqrt": True})
    run("slope", "two", {"objective": "binary", "sigmoid": 0.6})
    run("multiclass", "three", {"objective": "multiclass", "num_class": 3})
    run("ova", "three", {"objective": "multiclassova", "num_class": 3, "sigmoid": 2})
    run(
        "forest",
        "three",
        {"objective": "multiclass", "num_class": 3, "boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.6},
    )
    run("dart", "value", {"boosting": "dart"})
    run("zero-is-missing", "value", {"zero_as_missing": True})
    run("no-missing", "value", {"use_missing": False})
    run("one-leaf", "value", {"min_gain_to_split": 1e9})
    run("custom", "two", {"objective": lambda raw, d: (1 / (1 + np.exp(-raw)) - d.get_label(), np.full(ROWS, 0.2))})
    run("codes", "value", {}, lambda d: d.astype({"town": pd.CategoricalDtype(TOWNS)}), codes=["town", "code"])
    ordered = pd.CategoricalDtype([45, 3, 10], ordered=True)
    run("ordered", "value", {}, lambda d: categories(d).assign(code=d.code.astype(ordered)))
    ranks = pd.CategoricalDtype([1, 2, 3, 4, 5, 6], ordered=True)

    def twins(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[["x one"]].assign(a=rows.code % 6 + 1, b=rows["count"] + 1, c=rows["count"][::-1].to_numpy() + 1)

    keys: dict[str, Any] = {"table": twins(DATA), "grids": {"x one": [0]}}
    run("ordered-among-twins", "value", {}, lambda d: twins(d).astype({"b": ranks}), **keys)

    def tied(rows: pd.DataFrame) -> pd.DataFrame:
        backwards = pd.CategoricalDtype([5, 4, 3, 2, 1, 0], ordered=True)
        return twins(rows).assign(b=rows["count"].astype(backwards), c=lambda d: d.c - 1)

    keys["table"] = tied(DATA)
    run("ordered-tied", "value", {}, tied, refused="categorical: [", **keys)
    run("ordered-told", "value", {}, tied, data={"categorical": "b"}, **keys)
    run("linear-trees", "value", {"linear_tree": True}, refused="linear_tree")

    def dummies(rows: pd.DataFrame) -> pd.DataFrame:
        return pd.get_dummies(categories(rows), drop_first=True)

    run("dummies", "value", {}, dummies, refused=r"one_hot: [code, town]")
    run("one-hot", "value", {}, dummies, model={"one_hot": ["town", "code"]})
    run(
        "indicators",
        "value",
        {},
        dummies,
        model={"one_hot": ["town", "code"]},
        table=dummies(DATA),
        grids={"town": TOWNS[1:3]},
    )


def catboost_cases() -> None:
    def run(name: str, target: str, params: dict[str, Any], **more: Any) -> None:
        kind = cb.CatBoostRegressor if target == "value" else cb.CatBoostClassifier
        model = kind(
            **{
                "iterations": 40,
                "depth": 4,
                "one_hot_max_size": 9,
                "verbose": 0,
                "allow_writing_files": False,
                **params,
            }
        )
        model.fit(DATA, Y[target], cat_features=["town", "code", "flag"])
        predict = model.predict if target == "value" else model.predict_proba
        case(f"catboost-{name}", target, predict, lambda path: model.save_model(path, format="json"), **more)

    for loss in ("RMSE", "MAE", "Poisson", "Tweedie:variance_power=1.5"):
        run(loss.split(":")[0], "value", {"loss_function": loss})
    run("nan-max", "value", {"nan_mode": "Max"})
    run("logloss", "word", {})
    run("multiclass", "words", {})
    run("multiclass-two", "word", {"loss_function": "MultiClass"})
    run("ova", "three", {"loss_function": "MultiClassOneVsAll"})
    run("depthwise", "words", {"grow_policy": "Depthwise"})
    run("lossguide", "value", {"grow_policy": "Lossguide"})
    run("counters", "value", {"one_hot_max_size": 2}, refused="OnlineCtr")


def onnx_cases() -> None:
    def run(name: str, target: str, model: Any, columns: list[str], dtype: str = "", **more: Any) -> None:
        def prepare(rows: pd.DataFrame) -> Any:
            numbers = {c: "float32" for c in columns if c not in ("town", "code") and "own-types" not in name}
            return (
                rows[columns].to_numpy(dtype)
                if dtype
                else rows[columns].astype(numbers | {c: object for c in columns if c == "town"})
            )

        graph = to_onnx(model.fit(prepare(DATA), Y[target]), prepare(DATA)[:1]).SerializeToString()

        def predict(rows: pd.DataFrame) -> Any:
            session, x = onnxruntime.InferenceSession(graph), prepare(rows)
            feeds = [x] if dtype else [x[[c]].to_numpy() for c in columns]
            p = session.run(None, {i.name: feed for i, feed in zip(session.get_inputs(), feeds, strict=True)})[-1]
            return pd.DataFrame(p) if isinstance(p, list) else p

        # ONNX Runtime has no float64 trees, and 1.26 gets binary forests wrong.
        # Otherwise it is the reference: a graph scales in float32, so a row on a split can go the other way.
        if ("forest" in name and target == "word") or dtype == "float64":
            own = getattr(model, "predict_proba", model.predict)
            reference: Predict = lambda rows: own(prepare(rows))  # noqa: E731
        else:
            reference = predict
        data = {"features": columns} if dtype else {}
        case(
            f"onnx-{name}", target, reference, lambda path: path.write_bytes(graph), data=data, columns=columns, **more
        )

    def encoded(last: Any) -> Any:
        return chain(
            columnwise(
                (chain(SimpleImputer(), pre.StandardScaler()), ["gappy", "x one"]),
                (pre.MinMaxScaler(), ["count"]),
                (
                    chain(SimpleImputer(missing_values="", strategy="most_frequent"), pre.OneHotEncoder(drop="first")),
                    ["town"],
                ),
                (pre.OneHotEncoder(handle_unknown="ignore"), ["code"]),
            ),
            last,
        )

    mixed = ["x one", "count", "gappy", "town", "code"]
    models = {
        "boosting": (ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier, {"n_estimators": 10}),
        "forest": (ensemble.RandomForestRegressor, ensemble.ExtraTreesClassifier, {"n_estimators": 5, "max_depth": 5}),
        "tree": (tree.DecisionTreeRegressor, tree.DecisionTreeClassifier, {"max_depth": 5}),
        "linear": (linear_model.Ridge, linear_model.LogisticRegression, {}),
    }
    for name, (regressor, classifier, params) in models.items():
        for target, kind in {"value": regressor, "word": classifier, "words": classifier}.items():
            run(f"{name}-{target}", target, encoded(kind(**params)), mixed)
            run(f"{name}-{target}-alone", target, kind(**params), COMPLETE, "float32")
    for target in ("word", "words"):
        run(f"histogram-{target}", target, ensemble.HistGradientBoostingClassifier(max_iter=5), NUMERIC, "float32")
        run(
            f"double-{target}",
            target,
            chain(pre.StandardScaler(), linear_model.LogisticRegression()),
            COMPLETE,
            "float64",
        )
        run(
            f"sgd-{target}",
            target,
            chain(pre.RobustScaler(), linear_model.SGDClassifier("log_loss", alpha=0.1)),
            COMPLETE,
            "float32",
        )
    run("ridge-classifier", "word", linear_model.RidgeClassifier(), COMPLETE, "float32")
    run("poisson", "value", chain(pre.StandardScaler(), linear_model.PoissonRegressor()), COMPLETE, "float32")
    ordinal = columnwise((pre.OrdinalEncoder(), ["town", "code"]), remainder="passthrough")
    run("ordinal", "value", chain(ordinal, tree.DecisionTreeRegressor(max_depth=6)), ["town", "code", "count"])
    scaled = chain(pre.StandardScaler(), linear_model.LogisticRegression())
    run("joined", "word", scaled, ["x one", "count"])
    run("own-types", "word", scaled, ["count", "code"], grids={"count": [0, 2]})
    run("own-types-mixed", "word", scaled, ["count", "x one"], refused="cuts the fractions off")
    run("svm", "value", svm.SVR(), COMPLETE, "float32", refused="SVMRegressor is not supported")
    run("pca", "value", chain(PCA(2), linear_model.Ridge()), COMPLETE, "float32", refused="one estimator")


def python_cases() -> None:
    def pipeline(last: Any) -> Any:
        return chain(columnwise((SimpleImputer(), NUMERIC), (pre.OneHotEncoder(), ["town", "code"])), last)

    def run(name: str, target: str, model: Any, prepare: Predict = lambda d: d, compress: int = 0, **more: Any) -> None:
        model.fit(prepare(DATA), Y[target])
        method = next(getattr(model, m) for m in ("predict_proba", "decision_function", "predict") if hasattr(model, m))
        case(
            f"python-{name}",
            target,
            lambda d: method(prepare(d)),
            lambda path: joblib.dump(model, path, compress),
            **more,
        )

    run("pipeline", "words", pipeline(linear_model.LogisticRegression(verbose=1)))
    run("search", "value", GridSearchCV(pipeline(svm.SVR()), {"svr__C": [1, 2]}), compress=3)
    run("scores", "word", pipeline(svm.LinearSVC()))
    run(
        "array",
        "word",
        linear_model.LogisticRegression(),
        lambda d: d[COMPLETE].to_numpy(),
        data={"features": COMPLETE},
        columns=COMPLETE,
    )
    run("lightgbm", "word", lgb.LGBMClassifier(n_estimators=5, min_data_per_group=5, verbose=-1), categories)
    linear_trees = lgb.LGBMRegressor(n_estimators=5, linear_tree=True, verbose=-1)
    run("linear-trees", "value", linear_trees, lambda d: d[NUMERIC], columns=NUMERIC)
    run("sentinel", "value", xgb.XGBRegressor(n_estimators=5, missing=0), lambda d: d[NUMERIC], columns=NUMERIC)
    run("histogram", "word", ensemble.HistGradientBoostingClassifier(max_iter=5), categories)
    run("xgboost", "value", xgb.XGBRegressor(n_estimators=5, enable_categorical=True), categories)
    run(
        "catboost",
        "word",
        cb.CatBoostClassifier(9, cat_features=["town", "code"], verbose=0, allow_writing_files=False),
    )

    quiet = {"iterations": 5, "verbose": 0, "allow_writing_files": False}
    run("catboost-regressor", "value", cb.CatBoostRegressor(cat_features=["town"], **quiet))
    unnamed: dict[str, Any] = {"data": {"features": COMPLETE}, "columns": COMPLETE}
    run("catboost-array", "value", cb.CatBoostRegressor(**quiet), lambda d: d[COMPLETE].to_numpy(), **unnamed)
    balanced = cb.CatBoostClassifier(auto_class_weights="Balanced", cat_features=["town"], **quiet)
    run("catboost-weighted", "word", balanced, says="class weights")

    small = {"n_estimators": 5, "n_jobs": 1}
    for name, booster in {
        "lightgbm": lambda: lgb.LGBMClassifier(min_data_per_group=5, is_unbalance=True, verbose=-1, **small),
        "xgboost": lambda: xgb.XGBClassifier(enable_categorical=True, scale_pos_weight=2, **small),
    }.items():
        scaled = columnwise((pre.StandardScaler(), ["x one"]), remainder="passthrough").set_output(transform="pandas")
        run(
            f"{name}-search", "two", GridSearchCV(booster(), {"max_depth": [3]}, cv=2), categories, says="class weights"
        )
        run(f"{name}-one-step", "two", chain(booster()), categories)
        run(f"{name}-two-steps", "two", chain(scaled, booster()), categories, says="class weights")

    def lenient() -> Any:
        return chain(columnwise((pre.OneHotEncoder(handle_unknown="ignore"), ["town", "code"])), linear_model.Ridge())

    run("digits", "value", lenient(), lambda d: d.astype({"code": str}))
    partial = lenient().fit(DATA[DATA.code != 45], Y["value"][DATA.code != 45])
    case("python-unseen", "value", partial.predict, lambda path: joblib.dump(partial, path), says="not seen 45 in code")
    run("none", "value", lenient(), table=DATA.replace({"town": {"a": "None"}}), refused="nullif(town, 'None')")
    strict = pipeline(linear_model.Ridge())
    run("strict", "value", strict, table=DATA.replace({"town": {"a": "b"}}), refused='"b", which the model cannot take')
    unsaved = b"\x80\x02c__main__\nanswer\n."  # a function of the script that saved it, named like one of the adapter's
    case("python-unsaved", "value", strict.predict, lambda path: path.write_bytes(unsaved), refused="'answer'")

    if importlib.util.find_spec("statsmodels"):
        sm = importlib.import_module("statsmodels.api")

        def design(rows: pd.DataFrame) -> pd.DataFrame:
            return sm.add_constant(rows[COMPLETE], has_constant="add")

        logit = sm.Logit(Y["two"], design(DATA)).fit(disp=0)
        case("python-statsmodels", "two", lambda d: logit.predict(design(d)), logit.save, columns=COMPLETE)
        ols = sm.OLS(Y["value"].to_numpy(), design(DATA).to_numpy()).fit()
        case("python-statsmodels-array", "value", lambda d: ols.predict(design(d).to_numpy()), ols.save, **unnamed)

    # The signature says that count is whole, so the grid must be: the server would cut a fraction off.
    served = pipeline(linear_model.LogisticRegression()).fit(DATA, Y["word"])
    keys = {
        "signature": mlflow.models.infer_signature(DATA),
        "pyfunc_predict_fn": "predict_proba",
        "pip_requirements": [],
    }
    case(
        "mlflow",
        "word",
        served.predict_proba,
        lambda path: mlflow.sklearn.save_model(served, path, serialization_format="cloudpickle", **keys),
        source={"url": "{{ params.url }}", "classes": ["buy", "leave"]},
        grids={"count": [0, 2, 4], "town": TOWNS[:3]},
    )
    spec = OUT / "mlflow" / "report.yaml"
    spec.write_text(
        spec.read_text().replace("[0, 2, 4]", "[0, 1.75, 4.25]").replace("{", '{"params": {"url": null}, ', 1)
    )


if __name__ == "__main__":
    for write in (xgboost_cases, lightgbm_cases, catboost_cases, onnx_cases, python_cases):
        write()
