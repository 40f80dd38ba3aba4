"""What a student imports: `from labkit import Lab`."""

from labkit.cases.compare import Comparison
from labkit.cases.report import Exchange, Report, Result
from labkit.errors import LabError
from labkit.lab import Lab

__all__ = ["Comparison", "Exchange", "Lab", "LabError", "Report", "Result"]
