"""Time every reader, cell, writer and command through the command line, at three sizes, beside a peer if there is one.

The table has 18 numbers, two categories and a target, and the model is XGBoost's, with 300 trees of depth 6. A peer is
timed inside its process, from reading the files to having the main numbers, and its resamples and repeated predictions
are scaled up from a few. Dossier is timed as a whole process. Each time is the best of --repeats runs.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet
import xgboost as xgb
from scipy import stats
from shapes import Shape, table
from sklearn import calibration, metrics
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

NUMBERS, CATEGORIES = [f"x{j}" for j in range(18)], ["x18", "x19"]
MOST_SHEET_ROWS = 100_000
QUERY = "SELECT x18, x19, count(*), avg(x0), avg(y) FROM data WHERE x1 > 0 GROUP BY 1, 2"

Run = Callable[[], object]
# A peer does its work once, and returns the seconds that the repeats which it left out would add.
Peer = Callable[[], float]


@dataclass
class Job:
    arguments: list[str]
    peers: list[Peer]
    prepare: list[str] | None = None


def seconds(run: Run) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def once(run: Run) -> Peer:
    def peer() -> float:
        run()
        return 0

    return peer


def simulate(rows: int, seed: int, classes: int = 2) -> pd.DataFrame:
    frame = table(Shape(classes=classes), rows, seed).drop(columns="w")
    for name in CATEGORIES:
        frame[name] = pd.cut(frame[name].fillna(0), [-np.inf, -1, -0.3, 0.3, 1, np.inf], labels=list("abcde"))
        frame[name] = frame[name].cat.as_unordered()
    return frame


def classifier_scores(y: np.ndarray, p: np.ndarray) -> object:
    return metrics.roc_auc_score(y, p), metrics.log_loss(y, p), metrics.confusion_matrix(y, p >= 0.5)


class Files:
    """The data and the models for one size."""

    def __init__(self, folder: Path, rows: int) -> None:
        self.folder, self.rows = folder, rows
        self.resamples = min(max(20_000_000 // rows, 50), 1000)
        if folder.exists():
            return
        folder.mkdir(parents=True)
        for name, classes, objective in ("event", 2, "binary:logistic"), ("value", 0, "reg:squarederror"):
            simulate(rows, 1, classes).to_parquet(folder / f"{name}.parquet")
            train = simulate(20_000, 2, classes)
            matrix = xgb.DMatrix(train.drop(columns="y"), train.y, enable_categorical=True)
            xgb.train({"objective": objective, "eta": 0.05}, matrix, 300).save_model(folder / f"{name}.ubj")
        train = simulate(20_000, 2)
        joblib.dump(
            HistGradientBoostingClassifier(random_state=0).fit(train[NUMBERS], train.y), folder / "event.joblib"
        )
        frame = pl.read_parquet(folder / "event.parquet")
        frame.write_csv(folder / "event.csv")
        frame.write_ndjson(folder / "event.jsonl")
        subprocess.run(["gzip", "-1k", folder / "event.csv"], check=True)
        if rows <= MOST_SHEET_ROWS:
            frame.to_pandas().to_excel(folder / "event.xlsx", index=False)

    def spec(self, name: str, rest: str, kind: str = "event", test: str = "all", model: bool = True) -> list[str]:
        data = f"{{path: {kind}.parquet, target: y, test: {test}}}" if "." not in kind else f"{{path: {kind}}}"
        text = f"data: {data}\n" + (f"model: {{path: {kind}.ubj}}\n" if model else "") + rest
        (self.folder / f"{name}.yaml").write_text(text)
        return ["build", f"{name}.yaml"]

    def frame(self, kind: str = "event") -> pd.DataFrame:
        return pd.read_parquet(self.folder / f"{kind}.parquet")

    def predict(self, kind: str = "event") -> tuple[pd.DataFrame, np.ndarray, float]:
        """Return the table, its predictions, and the seconds that those took."""
        frame, booster = self.frame(kind), xgb.Booster(model_file=self.folder / f"{kind}.ubj")
        start = time.perf_counter()
        return frame, booster.inplace_predict(frame.drop(columns="y")), time.perf_counter() - start

    def scoring(self, score: Callable[[np.ndarray, np.ndarray], object], repeats: int = 0, kind: str = "event") -> Peer:
        def peer() -> float:
            frame, p, _ = self.predict(kind)
            return repeats * seconds(partial(score, frame.y.to_numpy(), p))

        return peer

    def predicting(self, rows: int) -> Peer:
        return lambda: self.predict()[2] * rows / self.rows

    def readers(self) -> dict[str, Job]:
        peers: dict[str, list[Callable[[Path], object]]] = {
            "parquet": [pl.read_parquet, pyarrow.parquet.read_table],
            "csv": [pl.read_csv, pyarrow.csv.read_csv],
            "csv.gz": [pl.read_csv, pyarrow.csv.read_csv],
            "jsonl": [pl.read_ndjson, pyarrow.json.read_json],
        } | ({"xlsx": [pl.read_excel]} if self.rows <= MOST_SHEET_ROWS else {})
        return {
            kind: Job(
                self.spec(kind, "analyses: []", f"event.{kind}", model=False),
                [once(partial(read, self.folder / f"event.{kind}")) for read in reads],
            )
            for kind, reads in peers.items()
        }

    def derived(self) -> dict[str, Job]:
        derive = "derive: {a: x0 * 2 + 1, b: upper(x18)}, where: x1 > 0"
        (self.folder / "derive.yaml").write_text(f"{{data: {{path: event.parquet, {derive}}}, analyses: []}}")
        columns = {"a": pl.col("x0") * 2 + 1, "b": pl.col("x18").cast(pl.String).str.to_uppercase()}
        frame = pl.scan_parquet(self.folder / "event.parquet").with_columns(**columns).filter(pl.col("x1") > 0)
        return {"derive": Job(["build", "derive.yaml"], [once(frame.collect)])}

    def profile(self) -> object:
        frame = self.frame()
        numbers = frame[NUMBERS]
        histograms = [np.histogram(numbers[name].dropna(), 20) for name in NUMBERS]
        return numbers.describe(), histograms, numbers.corr(), frame.duplicated().sum()

    def drift(self) -> object:
        frame = self.frame()
        a, b = frame[frame.x0 > 0], frame[frame.x0 <= 0]
        return [stats.ks_2samp(a[name].dropna(), b[name].dropna(), method="asymp") for name in NUMBERS]

    def cells(self) -> dict[str, Job]:
        def cell(name: str, peer: Peer, options: str = "{}", kind: str = "event") -> tuple[str, Job]:
            return name, Job(self.spec(name, f"analyses: [{name}: {options}]", kind), [peer])

        def plain(name: str, run: Run, options: str = "{}", test: str = "none") -> tuple[str, Job]:
            return name, Job(self.spec(name, f"analyses: [{name}: {options}]", test=test, model=False), [once(run)])

        path = self.folder / "event.parquet"
        return dict(
            [
                plain("profile", self.profile),
                plain("drift", self.drift, test="{where: x0 > 0}"),
                plain("sql", lambda: duckdb.sql(QUERY.replace("data", f"'{path}'")).fetchall(), json.dumps(QUERY)),
                plain("chart", lambda: self.frame().groupby("x18").x0.describe(), "{mark: box, x: x18, y: x0}"),
                cell("metrics", self.scoring(classifier_scores, self.resamples)),
                cell("roc", self.scoring(lambda y, p: (metrics.roc_curve(y, p), metrics.precision_recall_curve(y, p)))),
                cell(
                    "calibration", self.scoring(partial(calibration.calibration_curve, n_bins=10, strategy="quantile"))
                ),
                cell("confusion", self.scoring(lambda y, p: metrics.confusion_matrix(y, p >= 0.5))),
                cell("thresholds", self.scoring(metrics.precision_recall_curve)),
                cell("residuals", self.scoring(lambda y, p: np.sort(y - p), kind="value"), kind="value"),
                cell("slices", self.scoring(classifier_scores, 2 * self.resamples), "{by: [x0, x18]}"),
                cell(
                    "compare", self.scoring(classifier_scores, 2 * self.resamples), "{models: {b: {path: event.ubj}}}"
                ),
                cell("ale", self.predicting(2 * 20 * self.rows)),
                cell("interactions", self.predicting(55 * 200 * 200)),
                cell("sensitivity", self.predicting(20 * 5 * 100)),
                cell("explain", self.predicting(3 * 3 * 99)),
                cell("predictions", self.scoring(lambda y, p: pl.DataFrame({"y": y, "p": p}).write_json())),
            ]
        )

    def trained(self) -> dict[str, Job]:
        """The cells that need a model of Dossier's own. It is linear, so rows with gaps are dropped."""

        def job(name: str, model: str, peer: BaseEstimator) -> Job:
            def fit() -> object:
                frame = pd.get_dummies(self.frame().dropna(), drop_first=True)
                return peer.fit(frame.drop(columns="y"), frame.y)

            data = "{path: event.parquet, target: y, missing: drop}"
            (self.folder / f"{name}.yaml").write_text(f"{{data: {data}, model: {model}, analyses: [{name}]}}")
            return Job(["build", f"{name}.yaml"], [once(fit)])

        search = GridSearchCV(LogisticRegression(), {"C": [1, 0.01, 0.0001]}, scoring="neg_log_loss")
        return {
            "coefficients": job("coefficients", "{linear: {}}", LogisticRegression(C=np.inf)),
            "tuning": job("tuning", "{linear: {l2: [1, 100, 10000]}, cv: {folds: 5}}", search),
        }

    def pickled(self) -> dict[str, Job]:
        """A model that Dossier asks Python about. Its time includes Python's imports, and the peer's does not."""
        path = self.folder / "event.joblib"
        rest = f"model: {{path: {path.name}, interpreter: {json.dumps(sys.executable)}}}\nanalyses: []"
        peer = once(lambda: joblib.load(path).predict_proba(self.frame()[NUMBERS]))
        return {"pickle": Job([*self.spec("pickle", rest, model=False), "--trust"], [peer])}

    def prose(self) -> dict[str, Job]:
        """The cells that read no rows: a summary, and a text and a picture for every 2,500 rows."""
        (self.folder / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>')
        pair = '{text: "## A part\\n\\nSome *words*.[^a]\\n\\n[^a]: A note."}, {image: {path: dot.svg, alt: A dot}}, '
        self.frame()[:100].to_parquet(self.folder / "few.parquet")
        cells = f"analyses: [summary, {pair * (self.rows // 2500)} profile]"
        return {"prose": Job(self.spec("prose", cells, "few.parquet", model=False), [])}

    def commands(self) -> dict[str, Job]:
        """Those that read a report are given one that has every row's prediction."""
        card, rows = (
            self.spec("card", "card: {factors: [x18, x19]}"),
            self.spec("rows", "analyses: [metrics, predictions]"),
        )
        return {
            "card": Job(card, []),
            "all-formats": Job([*rows, "--format", "html,md,gfm,json,ipynb"], []),
            "init": Job(["init", "event.parquet", "--target", "y"], []),
            "validate": Job(["validate", "card.yaml"], []),
            "verify": Job(["verify", "_rows"], [], rows),
            "diff": Job(["diff", "_rows", "_rows"], [], rows),
            "comment": Job(["comment", "_rows"], [], rows),
            "schema": Job(["schema"], []),
        }

    def jobs(self) -> dict[str, Job]:
        reading = self.readers() | self.derived() | self.pickled()
        return reading | self.cells() | self.trained() | self.prose() | self.commands()

    def time(self, dossier: str, job: Job, repeats: int) -> str:
        def run(arguments: list[str]) -> None:
            (self.folder / "event.yaml").unlink(missing_ok=True)  # init writes it
            subprocess.run([dossier, *arguments], cwd=self.folder, check=True, capture_output=True)

        def run_peer(peer: Peer) -> float:
            start = time.perf_counter()
            return peer() + time.perf_counter() - start

        if job.prepare:
            run(job.prepare)
        ours = min(seconds(partial(run, job.arguments)) for _ in range(repeats))
        theirs = [run_peer(peer) for peer in job.peers for _ in range(repeats)]
        return f"{ours:8.2f} s " + (f"{min(theirs) / ours:6.1f}x" if theirs else " " * 7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dossier", type=shutil.which, help="the binary")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="a format, a cell or a command; by default all")
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="where to keep the files for another run")
    args = parser.parse_args()
    dossier = str(Path(args.dossier).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        sizes = [Files((args.folder or Path(scratch)) / str(rows), rows) for rows in args.rows]
        jobs = [f.jobs() for f in sizes]
        print(f"{'rows':13}" + "".join(f"{rows:18,}" for rows in args.rows))
        for name in args.jobs or jobs[0]:
            times = [
                files.time(dossier, own[name], args.repeats)
                for files, own in zip(sizes, jobs, strict=True)
                if name in own
            ]
            print(f"{name:13}" + "".join(times), flush=True)


if __name__ == "__main__":
    main()
