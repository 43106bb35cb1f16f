@echo off
rem Double-click this, or drop a manuscript on it.
setlocal
title turnto studio
if not exist "%~dp0start.py" goto moved

set "recent=import sys; sys.exit(sys.version_info < (3, 11))"
set "python=py -3"
%python% -c "%recent%" >nul 2>&1 && goto run
set "python=python"
%python% -c "%recent%" >nul 2>&1 && goto run

echo turnto needs Python 3.11 or later. Install it from the page that has just opened, then try again.
start "" "https://www.python.org/downloads/"
pause
exit /b 1

:moved
echo Unpack the whole zip file first, and keep this launcher in the folder that it came in.
pause
exit /b 1

:run
%python% "%~dp0start.py" %*
if errorlevel 1 pause
