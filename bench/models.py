"""Time opening a saved model of each format, at three sizes, beside the library that runs it.

Each job opens a regression with trees of depth 6 and predicts 100 rows. The peer is timed inside its process, and
Dossier as a whole process. Each time is the best of --repeats runs.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import catboost
import lightgbm as lgb
import onnxruntime
import pandas as pd
import xgboost as xgb
from shapes import Shape, table, timed
from skl2onnx import to_onnx
from sklearn.ensemble import GradientBoostingRegressor

PEERS: dict[str, Callable[[Path, pd.DataFrame], object]] = {
    "xgboost.ubj": lambda path, x: xgb.Booster(model_file=path).inplace_predict(x),
    "xgboost.json": lambda path, x: xgb.Booster(model_file=path).inplace_predict(x),
    "lightgbm.txt": lambda path, x: lgb.Booster(model_file=path).predict(x),
    "catboost.json": lambda path, x: catboost.CatBoost().load_model(path, "json").predict(x),
    "sklearn.onnx": lambda path, x: onnxruntime.InferenceSession(path).run(None, {"X": x.to_numpy("float32")}),
}


def write_models(folder: Path, trees: int) -> None:
    folder.mkdir(parents=True)
    frame = table(Shape(classes=0), 5000, 1).drop(columns="w").fillna(0)
    x, y = frame.drop(columns="y"), frame.y
    frame[:100].to_parquet(folder / "data.parquet")
    booster = xgb.train({"max_depth": 6, "eta": 0.01}, xgb.DMatrix(x, y), trees)
    booster.save_model(folder / "xgboost.ubj")
    booster.save_model(folder / "xgboost.json")
    params = {"max_depth": 6, "num_leaves": 64, "learning_rate": 0.01, "verbose": -1}
    lgb.train(params, lgb.Dataset(x, y), trees).save_model(folder / "lightgbm.txt")
    cat = catboost.CatBoostRegressor(trees, verbose=False, allow_writing_files=False)
    cat.fit(x, y).save_model(folder / "catboost.json", "json")
    values = x.to_numpy("float32")
    boosted = GradientBoostingRegressor(n_estimators=trees, max_depth=6, max_features=2, learning_rate=0.01)
    (folder / "sklearn.onnx").write_bytes(to_onnx(boosted.fit(values, y), values[:1]).SerializeToString())


def compare(dossier: str, model: Path, repeats: int) -> str:
    def peer() -> object:
        return PEERS[model.name](model, pd.read_parquet(model.parent / "data.parquet").drop(columns="y"))

    data = {"path": "data.parquet", "target": "y", "features": [f"x{j}" for j in range(Shape.features)], "test": "all"}
    spec = model.with_name(f"{model.name}.yaml")
    spec.write_text(json.dumps({"data": data, "model": {"path": model.name}, "analyses": []}))
    build = partial(subprocess.run, [dossier, "build", str(spec)], check=True, capture_output=True)
    ours, theirs = (min(timed(time.perf_counter, run) for _ in range(repeats)) for run in (build, peer))
    return f"{ours:8.3f} s {theirs / ours:6.1f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dossier", type=shutil.which, help="the binary")
    parser.add_argument("--trees", type=int, nargs="+", default=[50, 500, 5000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="where to keep the files for another run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [(args.folder or Path(scratch)) / str(trees) for trees in args.trees]
        for folder, trees in zip(folders, args.trees, strict=True):
            if not folder.exists():
                write_models(folder, trees)
        print(f"{'trees':14}" + "".join(f"{trees:18,}" for trees in args.trees))
        for name in PEERS:
            times = [compare(args.dossier, folder / name, args.repeats) for folder in folders]
            print(f"{name:14}" + "".join(times), flush=True)


if __name__ == "__main__":
    main()
