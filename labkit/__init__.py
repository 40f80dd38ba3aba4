"""What a student imports: `from labkit import Lab`."""

from labkit.base.errors import LabError
from labkit.lab import Lab
from labkit.schema.comparison import Comparison
from labkit.schema.results import Exchange, Report, Result

__all__ = ["Comparison", "Exchange", "Lab", "LabError", "Report", "Result"]
