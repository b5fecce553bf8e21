"""One module a task, each with `run(service, duty)`. Any may run twice, early or late."""
