@echo off
rem Double-click this file on Windows. It runs start.py, and keeps the window open if that fails.
cd /d "%~dp0"
where py >nul 2>nul
if errorlevel 1 (python start.py %*) else (py -3 start.py %*)
if errorlevel 1 (
  echo.
  echo The labs need Python 3.11 or newer: https://www.python.org/downloads/
  pause
)
