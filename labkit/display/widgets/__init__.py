"""The inspector and the playground. Imported on first use, because ipywidgets is slow to import."""
