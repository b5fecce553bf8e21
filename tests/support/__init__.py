"""What tests and benchmarks share: real servers, clients and known cards."""
