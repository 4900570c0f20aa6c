@echo off
rem Windows cannot run the launcher beside this file, so this hands it to the shell of Git for Windows.
setlocal
set "shell=%CLAUDE_CODE_GIT_BASH_PATH%"
for %%G in (git.exe) do set "git=%%~dp$PATH:G"
if not exist "%shell%" if defined git set "shell=%git%..\bin\bash.exe"
if not exist "%shell%" if defined git set "shell=%git%..\..\bin\bash.exe"
if not exist "%shell%" set "shell=%ProgramFiles%\Git\bin\bash.exe"
if not exist "%shell%" (echo realitycheck: the plugin needs Git for Windows. 1>&2 & exit /b 1)
"%shell%" "%~dp0realitycheck" %*
