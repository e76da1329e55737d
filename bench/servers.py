"""Time fetching from PostgreSQL and Trino, and asking an MLflow server and a program, at three sizes.

usage: .ci/with-databases TRINO_ENVIRONMENT python bench/servers.py DOSSIER

The table has ten numbers, and in the databases a category too. The model is a linear regression. A peer is timed inside
its process, and Dossier as a whole process. Each time is the best of --repeats runs.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import Request, urlopen

import adbc_driver_postgresql.dbapi as adbc
import numpy as np
import pandas as pd
import trino
from sklearn.linear_model import LinearRegression

NUMBERS, BATCH = [f"x{j}" for j in range(10)], 5000
QUERY = "SELECT * FROM timed"
PROGRAM = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"predictions": [sum(row) for row in json.loads(line)["data"]]}), flush=True)
"""


@dataclass
class Job:
    spec: str
    peer: Callable[[], object]


def create(counter: str) -> str:
    """Return the SQL that makes the table from a series of numbers called i."""
    numbers = ", ".join(f"round(sin(i * {j + 1}) * 1e4) / 1e4 AS {name}" for j, name in enumerate(NUMBERS))
    return f"CREATE TABLE timed AS SELECT {numbers}, 'level ' || CAST(i % 5 AS VARCHAR) AS kind FROM {counter}"


def fetching(variable: str) -> str:
    return f"{{data: {{database: {{env: {variable}}}, query: {QUERY}}}, analyses: []}}"


def postgres(rows: int) -> Job:
    def run(sql: str) -> object:
        with adbc.connect(os.environ["DOSSIER_POSTGRES"], autocommit=True) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetch_arrow_table() if sql == QUERY else None

    run("DROP TABLE IF EXISTS timed")
    run(create(f"generate_series(1, {rows}) AS i"))
    return Job(fetching("DOSSIER_POSTGRES"), partial(run, QUERY))


def in_trino(rows: int) -> Job:
    def run(sql: str) -> pd.DataFrame:
        url = urlparse(os.environ["DOSSIER_TRINO"])
        with trino.dbapi.connect(
            url.hostname, url.port, url.username, catalog="memory", schema="default"
        ) as connection:
            return pd.DataFrame(connection.cursor().execute(sql).fetchall())

    pairs = f"UNNEST(sequence(0, {rows // 1000 - 1})) AS t(a), UNNEST(sequence(1, 1000)) AS u(b)"
    run("DROP TABLE IF EXISTS timed")
    run(create(f"(SELECT 1000 * a + b AS i FROM {pairs})"))
    return Job(fetching("DOSSIER_TRINO"), partial(run, QUERY))


def simulate(rows: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(1).normal(size=(rows, len(NUMBERS))).round(4), columns=NUMBERS)


def asking(folder: Path, rows: int, model: str) -> str:
    frame = simulate(rows)
    frame.assign(y=frame.sum(axis=1)).to_parquet(folder / "data.parquet")
    return f"{{data: {{path: data.parquet, target: y, test: all}}, model: {model}, analyses: []}}"


def batches(folder: Path) -> Iterator[str]:
    frame = pd.read_parquet(folder / "data.parquet", columns=NUMBERS)
    return (frame[start : start + BATCH].to_json(orient="split", index=False) for start in range(0, len(frame), BATCH))


def server(folder: Path, address: str, rows: int) -> Job:
    def ask(batch: str) -> object:
        body = f'{{"dataframe_split":{batch}}}'.encode()
        with urlopen(Request(f"{address}/invocations", body, {"Content-Type": "application/json"})) as reply:
            return json.load(reply)["predictions"]

    return Job(asking(folder, rows, f"{{url: '{address}'}}"), lambda: [ask(batch) for batch in batches(folder)])


def program(folder: Path, rows: int) -> Job:
    command = [sys.executable, "predict.py"]
    (folder / "predict.py").write_text(PROGRAM)

    def peer() -> object:
        asked = "\n".join(batches(folder))
        done = subprocess.run(command, input=asked, cwd=folder, check=True, capture_output=True, text=True)
        return [json.loads(line)["predictions"] for line in done.stdout.splitlines()]

    return Job(asking(folder, rows, json.dumps({"command": command})), peer)


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Run MLflow's scoring server on loopback, and give its address."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    import mlflow.sklearn  # it reads that variable as it loads

    x = simulate(100)
    mlflow.sklearn.save_model(LinearRegression().fit(x, x.sum(axis=1)), folder / "model", pip_requirements=[])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"mlflow models serve --model-uri model --env-manager local --host 127.0.0.1 --port {port}".split()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet, start_new_session=True) as process:
        try:
            while process.poll() is None and not listens(port):
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def compare(dossier: str, folder: Path, job: Job, repeats: int) -> str:
    (folder / "report.yaml").write_text(job.spec)
    build = partial(
        subprocess.run, [dossier, "build", folder / "report.yaml", "--trust"], check=True, capture_output=True
    )
    ours, theirs = (min(timeit.repeat(run, "gc.enable()", number=1, repeat=repeats)) for run in (build, job.peer))
    return f"{ours:8.2f} s {theirs / ours:6.1f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dossier", type=shutil.which, help="the binary")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="postgres, trino, url or command; by default all")
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000, 1_000_000], help="in whole thousands")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, serving(folder := Path(scratch)) as address:
        jobs: dict[str, Callable[[int], Job]] = {
            "postgres": postgres,
            "trino": in_trino,
            "url": partial(server, folder, address),
            "command": partial(program, folder),
        }
        print(f"{'rows':10}" + "".join(f"{rows:18,}" for rows in args.rows))
        for name in args.jobs or jobs:
            times = [compare(args.dossier, folder, jobs[name](rows), args.repeats) for rows in args.rows]
            print(f"{name:10}" + "".join(times), flush=True)


if __name__ == "__main__":
    main()
