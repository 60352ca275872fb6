"""What any command needs to run: threads, budgets, output, progress, torch and Dask."""
