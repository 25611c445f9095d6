"""What a job works on: its ids, fields, rules and labels, checked before the long work."""

from samewise.resolve.job.making import dedupe_job, link_job
from samewise.resolve.job.settled import Job
