"""One folder a feature. `app.py` lists them, and `feature_list.py` says what one may hold."""
