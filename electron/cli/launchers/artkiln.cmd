@echo off
rem The artkiln command, run on the packaged app's own runtime. Add this folder to PATH.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Artkiln.exe" "%~dp0..\app.asar\dist\node\artkiln.js" %*
exit /b %errorlevel%
