"""Logs of batch systems, in which a row need not be a whole job."""

import re

import pandas as pd

from schedbook.traces.tables import as_text, tally
from schedbook.traces.text import grid

SWF_JOB = re.compile(r"(?:\s*;.*\n)*+\s*(?:-?[\d.]+[ \t]+){17}-?[\d.]+[ \t]*(?:\n|$)")

_SWF = "job,arrival (s),wait (s),{} (s),cores,cpu (s),memory,requested_cores,requested_time (s)"
_JOB, _RUN_TIME, _STATUS = "0", "3", "10"
_STEPS = "batch", "extern"


def swf_jobs(name: str, text: str, work: str, notes: list[str]) -> pd.DataFrame:
    """The jobs of a text in the Standard Workload Format, with their run time headed `work`.

    Status 2, 3 or 4 marks a part of a job, which may also have a row for the whole.
    """
    notes.append("This is the Standard Workload Format. Each job is given just one server.")
    rows = grid(name, re.sub(r"(?m)^ *;.*", "", text.replace("\t", " ")), " ", 0, 11, notes)
    part = rows[_STATUS].isin(["2", "3", "4"])
    pieces = rows[part & ~rows[_JOB].isin(rows[_JOB][~part])]
    times = pd.to_numeric(pieces[_RUN_TIME], errors="coerce").groupby(pieces[_JOB])
    total = times.transform(lambda run: run.sum(skipna=False) if run.min() != -1 else -1)
    first = pieces.drop_duplicates(_JOB).index
    rows.loc[first, _RUN_TIME] = total[first].map("{:.15g}".format).to_numpy(object)
    rows = rows[~part | rows.index.isin(first)]
    unknown = rows[_RUN_TIME].str.fullmatch(r"-1(\.0*)?")
    notes += tally("Parts of jobs, counted with their jobs", part)
    notes += tally("Jobs with no run time, left out", unknown)
    return rows[~unknown].iloc[:, :9].set_axis(_SWF.format(work).split(","), axis=1)


def without_steps(name: str, cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Slurm lists the steps of job 7 as 7.batch, 7.extern, 7.0 and so on. They are no jobs."""
    for column, ids in cells.items():
        top = "\n".join(map(str, ids.head(200)))
        if column in ("jobid", "jobidraw") or re.search(r"(?m)^\d[\d_+]*\.(batch|extern)$", top):
            parts = [text.partition(".") for text in as_text(ids)]
            jobs = {job for job, dot, _ in parts if not dot}
            steps = [bool(dot) and (job in jobs or step in _STEPS) for job, dot, step in parts]
            if steps and all(steps):
                raise ValueError(f"{name} has only Slurm's job steps, and no jobs")
            notes += tally("Slurm's job steps, left out", steps)
            return cells.loc[[not step for step in steps]]
    return cells
