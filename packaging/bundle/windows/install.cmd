@echo off
rem Lets this user open .sbrd files with the bundle, where it stands.
set "program=%~dp0storyboarder-window.exe"
set "classes=HKCU\Software\Classes"
reg add "%classes%\.sbrd" /ve /d Storyboarder.Board /f
reg add "%classes%\Storyboarder.Board" /ve /d Storyboard /f
reg add "%classes%\Storyboarder.Board\DefaultIcon" /ve /d "%program%,0" /f
reg add "%classes%\Storyboarder.Board\shell\open\command" /ve /d "\"%program%\" \"%%1\"" /f
