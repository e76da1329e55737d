"""Write scikit-learn's, statsmodels' and pyarrow's answers for the Go tests, into this folder."""

import datetime
import decimal
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import statsmodels.api as sm
from sklearn import ensemble, linear_model, metrics

HERE = Path(__file__).parent
RANDOM = np.random.default_rng(1)


def save(name: str, cases: list[dict[str, Any]]) -> None:
    text = json.dumps(cases, default=np.ndarray.tolist, separators=(",", ":"))
    (HERE / name).write_text(text.replace("NaN", "null") + "\n")


def classifier_scores(y: np.ndarray, p: np.ndarray, w: np.ndarray | None) -> dict[str, float]:
    binary = p.ndim == 1
    decided = (p >= 0.5).astype(int) if binary else p.argmax(axis=1)
    average = "binary" if binary else "macro"
    scores = {
        "auc": metrics.roc_auc_score(y, p, sample_weight=w, multi_class="ovr"),
        "average_precision": metrics.average_precision_score(y, p, sample_weight=w),
        "log_loss": metrics.log_loss(y, p, sample_weight=w),
        "brier": metrics.brier_score_loss(y, p, sample_weight=w),
        "accuracy": metrics.accuracy_score(y, decided, sample_weight=w),
        "precision": metrics.precision_score(y, decided, sample_weight=w, average=average),
        "recall": metrics.recall_score(y, decided, sample_weight=w, average=average),
        "f1": metrics.f1_score(y, decided, sample_weight=w, average=average),
        "mcc": metrics.matthews_corrcoef(y, decided, sample_weight=w),
    }
    if binary:
        scores["fpr"] = 1 - metrics.recall_score(y, decided, sample_weight=w, pos_label=0)
        scores["selection_rate"] = float(np.average(decided, weights=w))
    return scores


def metric_cases() -> list[dict[str, Any]]:
    cases = []
    for w in (None, RANDOM.integers(0, 5, 150) / 2):
        p = RANDOM.random(150).round(1)  # many ties, and some at 0, 0.5 and 1
        y = (RANDOM.random(150) < 0.1 + 0.7 * p).astype(int)
        cases.append({"task": "binary", "y": y, "p": [p], "w": w, "scores": classifier_scores(y, p, w)})

        p = RANDOM.multinomial(16, [0.5, 0.3, 0.2], 150) / 16
        y = (p + RANDOM.random((150, 3)) / 2).argmax(axis=1)
        cases.append({"task": "multiclass", "y": y, "p": p.T, "w": w, "scores": classifier_scores(y, p, w)})

        y = RANDOM.normal(1, 3, 150).round(3)
        p = (y + RANDOM.normal(size=150)).round(3)
        scorers = {
            "rmse": metrics.root_mean_squared_error,
            "mae": metrics.mean_absolute_error,
            "mape": metrics.mean_absolute_percentage_error,
            "r2": metrics.r2_score,
        }
        scores = {name: score(y, p, sample_weight=w) for name, score in scorers.items()}
        cases.append({"task": "regression", "y": y, "p": [p], "w": w, "scores": scores})
    return cases


def boosting_cases() -> list[dict[str, Any]]:
    """With few distinct values, no subsample and mild steps, Dossier's algorithm is scikit-learn's."""
    x = RANDOM.integers(0, 40, (400, 5)).astype(float)
    signal = np.sin(x[:, 0] / 6) + x[:, 1] * x[:, 2] / 800 + RANDOM.normal(size=400)
    targets = {
        "regression": signal.round(3),
        "binary": (signal > 0.5).astype(int),
        "multiclass": np.digitize(signal, [0, 1]),
    }
    settings = {"max_leaf_nodes": 5, "max_depth": None, "min_samples_leaf": 25, "learning_rate": 0.1}
    cases = []
    for task, y in targets.items():
        for w in (None, RANDOM.uniform(0.5, 2, 400).round(2)):
            kind = ensemble.GradientBoostingRegressor if task == "regression" else ensemble.GradientBoostingClassifier
            model = kind(n_estimators=12, **settings).fit(x, y, sample_weight=w)
            p = [model.predict(x)] if task == "regression" else model.predict_proba(x).T[int(task == "binary") :]
            cases.append({"task": task, "x": x.T, "y": y, "w": w, "p": p, "influence": model.feature_importances_})

    gapped = np.where(RANDOM.random(x.shape) < 0.15, np.nan, x)
    y = (signal + np.isnan(gapped[:, 3])).round(3)
    model = ensemble.HistGradientBoostingRegressor(max_iter=12, **settings).fit(gapped, y)
    return [*cases, {"task": "regression", "x": gapped.T, "y": y, "p": [model.predict(gapped)]}]


def linear_cases() -> list[dict[str, Any]]:
    rows = pd.read_csv(HERE.parent / "penguins.csv").dropna(subset="sex")
    x = sm.add_constant(pd.get_dummies(rows[["bill_dep", "year", "island"]], drop_first=True, dtype=float))
    few, female = x[["const", "bill_dep", "year"]], (rows.sex == "female").astype(int)
    clusters = {"cov_type": "cluster", "cov_kwds": {"groups": rows.flipper_len}}
    features = "features: [bill_dep, year, island]"
    logistic = sm.GLM(female, x, sm.families.Binomial(), var_weights=rows.body_mass)
    fits = {
        f"target: bill_len, {features}": sm.OLS(rows.bill_len, x).fit(),
        f"target: bill_len, weight: body_mass, {features}": sm.WLS(rows.bill_len, x, rows.body_mass).fit(),
        f"target: bill_len, group: flipper_len, {features}": sm.OLS(rows.bill_len, x).fit(**clusters),
        f"target: sex, {features}": sm.Logit(female, x).fit(disp=False),
        f"target: sex, group: flipper_len, {features}": sm.Logit(female, x).fit(disp=False, **clusters),
        f"target: sex, weight: body_mass, {features}": logistic.fit(cov_type="HC0", tol=1e-12),
        "target: island, features: [bill_dep, year]": sm.MNLogit(rows.island, few).fit(disp=False),
    }
    cases = []
    for data, fit in fits.items():
        low, high = np.asarray(fit.conf_int()).T
        named = {"estimate": fit.params, "se": fit.bse, "p_value": fit.pvalues, "low": low, "high": high}
        columns = {name: np.asarray(values).T.ravel() for name, values in named.items()}
        cases.append({"data": data, "columns": columns, "predictions": fit.predict()[:9].ravel()})

    plain = x.drop(columns="const")
    ridge = linear_model.Ridge(alpha=30).fit(plain, rows.bill_len)
    columns = {"estimate": np.array([ridge.intercept_, *ridge.coef_])}
    cases.append({"data": f"target: bill_len, {features}", "linear": "l2: 30", "columns": columns})
    for target, y in {"sex": female, "species": rows.species}.items():
        centred = plain - plain.mean()
        model = linear_model.LogisticRegression(C=1 / 4, solver="newton-cg", tol=1e-12).fit(centred, y)
        p = model.predict_proba(centred)[:9, int(target == "sex") :].ravel()
        cases.append({"data": f"target: {target}, {features}", "linear": "l2: 4", "predictions": p})
    return cases


def write_parquet() -> None:
    noon = datetime.datetime(2024, 2, 29, 12, 30, 15, 250000, tzinfo=datetime.UTC)
    types = pa.table(
        {
            "double": [1.5, None, float("nan")],
            "float": pa.array([0.5, -2, None], pa.float32()),
            "int": pa.array([-7, None, 3], pa.int16()),
            "unsigned": pa.array([4_000_000_000, 0, None], pa.uint32()),
            "long": [2**53 + 1, 2**53, None],
            "flag": [True, None, False],
            "text": ["é", None, "NA"],
            "category": pa.array(["b", "a", "b"]).dictionary_encode(),
            "money": pa.array([decimal.Decimal("-12.34"), decimal.Decimal("0.10"), None], pa.decimal128(20, 2)),
            "date": [datetime.date(1969, 12, 31), None, datetime.date(2024, 2, 29)],
            "time": [noon, None, noon.replace(year=1960)],
            "list": [[1], [], [2, 3]],
        }
    )
    pq.write_table(types, HERE / "types.parquet", row_group_size=2)
    pq.write_table(types, HERE / "spark.parquet", compression="zstd", use_dictionary=False, flavor="spark")


if __name__ == "__main__":
    save("metrics.json", metric_cases())
    save("boosting.json", boosting_cases())
    save("linear.json", linear_cases())
    write_parquet()
