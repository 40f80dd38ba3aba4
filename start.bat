@echo off
rem Double-click this file on Windows. It runs start.py, and keeps the window open if that fails.
setlocal
rem Unlike cd, pushd also enters a network folder.
pushd "%~dp0"
if not exist start.py (
  echo Unpack the whole zip first: right-click it, choose Extract All, then open start.bat in the new folder.
  goto failed
)

rem Being on PATH proves nothing: without Python, "python" is a link to the Microsoft Store.
set "LABS_PYTHON=py -3"
%LABS_PYTHON% -c pass >nul 2>nul
if %errorlevel% neq 0 set "LABS_PYTHON=python"
%LABS_PYTHON% -c pass >nul 2>nul
if %errorlevel% neq 0 (
  echo The labs need Python 3.11 or newer. Install it from https://www.python.org/downloads/ and start again.
  goto failed
)

%LABS_PYTHON% start.py %*
if %errorlevel% neq 0 goto failed
popd
exit /b 0

:failed
popd
pause
exit /b 1
