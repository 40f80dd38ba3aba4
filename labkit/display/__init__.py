"""How results are shown. Results are plain HTML and text, which survive saving; widgets are for exploring."""
