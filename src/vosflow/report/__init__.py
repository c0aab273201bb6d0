"""Tables, and their record in MLflow."""
