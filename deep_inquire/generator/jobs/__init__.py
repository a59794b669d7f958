"""Each job's report. A module named for its kind has `parts(material, job, by_model)`."""
