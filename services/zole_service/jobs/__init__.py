"""The clock, which turns due times into RQ jobs, and the workers that run jobs and followers."""
