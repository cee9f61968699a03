web: civicline serve --host 0.0.0.0
worker: civicline worker
