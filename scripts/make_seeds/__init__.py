"""Have a throwaway service play the sample tables: `python -m scripts.make_seeds --help`."""
